// Gives loaded outside works their public label and corpus name.
MATCH (w:OutsideLabel)
CALL (w) {
  SET w.corpus = $corpus, w:OutsideWork
} IN TRANSACTIONS OF 100000 ROWS
