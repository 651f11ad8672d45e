// Deletes the $nodes of groups that are no more.
UNWIND $nodes AS node
MATCH (g:CorpusLabel) WHERE id(g) = node
CALL (g) {
  DETACH DELETE g
} IN TRANSACTIONS OF 2000 ROWS
