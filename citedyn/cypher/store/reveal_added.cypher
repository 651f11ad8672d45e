// As store/reveal, for the $nodes of an addition, within its transaction.
UNWIND $nodes AS node
MATCH (p:CorpusLabel) WHERE id(p) = node
SET p.corpus = $corpus, p:Publication:$($kind)
