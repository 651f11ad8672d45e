// Takes an outgoing corpus out of sight before the slow work of deleting it.
MATCH (p:CorpusLabel)
CALL (p) {
  REMOVE p:Publication:Paper:Case:Patent:OutsideWork:Author:Venue:Institution:Topic, p.corpus
} IN TRANSACTIONS OF 100000 ROWS
