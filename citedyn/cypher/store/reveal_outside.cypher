// Gives loaded outside works their public label and corpus name.
MATCH (w:OutsideLabel)
CALL (w) {
  SET w.corpus = $corpus, w:OutsideWork
} IN CONCURRENT TRANSACTIONS OF 20000 ROWS
