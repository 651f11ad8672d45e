// A publication's citations in each year from its own to the last that the corpus covers.
MATCH (c:Citedyn:Corpus {name: $corpus, state: 'ready'})
MATCH (p:Publication {corpus: $corpus, id: $id}) WHERE p.year >= c.first_year
CALL (c, p) {
  UNWIND range(p.year, c.last_year) AS year
  RETURN year, 0 AS received
  UNION ALL
  MATCH (p)<-[:CITES]-(citing:Publication {corpus: $corpus})
  WHERE p.year <= citing.year <= c.last_year
  RETURN citing.year AS year, count(*) AS received
}
RETURN year, sum(received) AS citations ORDER BY year
