// Brings the Corpus node up to date, and replaces its Fit nodes with $fits.
MATCH (c:Citedyn:Corpus {label: 'CorpusLabel'})
SET c += $facts
WITH c
CALL (c) {
  MATCH (old:Citedyn:Fit)-[:FIT_OF]->(c)
  DETACH DELETE old
}
UNWIND $fits AS fit
CREATE (f:Citedyn:Fit)-[:FIT_OF]->(c)
SET f = fit
