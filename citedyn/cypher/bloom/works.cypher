// An author, venue, institution or topic, by id or name, with its 50 most cited works.
MATCH (g:Author|Venue|Institution|Topic)
WHERE g.corpus = $corpus AND (g.id = $name OR toLower(g.name) = toLower($name))
RETURN g, COLLECT {
  MATCH path = (g)-[:WROTE|PUBLISHED_IN|AFFILIATED_WITH|ABOUT]-(p:Publication)
  RETURN path ORDER BY COUNT { (p)<-[:CITES]-() } DESC, p.id LIMIT 50
} AS works
