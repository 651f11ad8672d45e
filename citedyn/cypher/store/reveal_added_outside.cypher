// As store/reveal_outside, for the $nodes of an addition, within its transaction.
UNWIND $nodes AS node
MATCH (w:OutsideLabel) WHERE id(w) = node
SET w.corpus = $corpus, w:OutsideWork
