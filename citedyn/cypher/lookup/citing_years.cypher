// The year of the publication $id, and how many works of each year cite it.
MATCH (p:Publication {corpus: $corpus, id: $id})
RETURN toIntegerOrNull(p.year) AS year, COLLECT {
  MATCH (p)<-[:CITES]-(citing:Publication {corpus: $corpus})
  WITH toIntegerOrNull(citing.year) AS year, count(*) AS citations
  RETURN [year, citations]
} AS received
