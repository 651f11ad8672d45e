// The 10 deepest sleepers, each with citing works from its awakening. Needs: citedyn stats
MATCH (c:Citedyn:Corpus {name: $corpus, state: 'ready'}) WHERE 'awakening_year' IN c.finished
MATCH (p:Publication {corpus: $corpus}) WHERE p.awakening_year IS NOT NULL
WITH p ORDER BY p.beauty DESC, p.id LIMIT 10
RETURN p, COLLECT {
  MATCH path = (p)<-[:CITES]-(n:Publication {corpus: $corpus}) WHERE n.year >= p.awakening_year
  RETURN path ORDER BY n.year, n.citations DESC, n.id LIMIT 5
} AS awakening
