// Gives loaded nodes their public labels and corpus name. $kind is Paper, Case or Patent.
MATCH (p:CorpusLabel)
CALL (p) {
  SET p.corpus = $corpus, p:Publication:$($kind)
} IN CONCURRENT TRANSACTIONS OF 20000 ROWS
