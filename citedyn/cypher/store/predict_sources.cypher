// Replaces the predicted ref-sources of $paper with $sources, and leaves other edges as they are.
// A publication that the corpus lacks is added with `traced_year` in place of `year`, which keeps it
// out of the corpus's yearly counts, fits and forecasts. $kind is Paper, Case or Patent.
MATCH (c:Citedyn:Corpus {label: 'CorpusLabel'})
CALL (c) {
  UNWIND [$paper] + $sources AS work
  WITH c, work WHERE NOT EXISTS { (:CorpusLabel {id: work.id}) }
  CREATE (n:CorpusLabel:Publication {id: work.id, corpus: $corpus})
  SET n += work.properties, c.publications = c.publications + 1
  FOREACH (_ IN CASE $kind WHEN 'Paper' THEN [1] END | SET n:Paper)
  FOREACH (_ IN CASE $kind WHEN 'Case' THEN [1] END | SET n:Case)
  FOREACH (_ IN CASE $kind WHEN 'Patent' THEN [1] END | SET n:Patent)
}
MATCH (p:CorpusLabel {id: $paper.id})
CALL (c, p) {
  MATCH (p)-[old:HAS_SOURCE {origin: 'predicted'}]->(n)
  DELETE old
  // A work that was added for an earlier prediction goes with its last edge.
  WITH DISTINCT n
  WHERE n.id STARTS WITH 'tei:' AND n.year IS NULL AND NOT EXISTS { (n)--() }
    AND NOT n.id IN [work IN [$paper] + $sources | work.id]
  DELETE n
  SET c.publications = c.publications - 1
}
UNWIND $sources AS source
MATCH (n:CorpusLabel {id: source.id})
CREATE (p)-[:HAS_SOURCE {origin: 'predicted', score: source.score, sentence: source.sentence}]->(n)
