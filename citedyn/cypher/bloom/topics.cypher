// The 20 largest topics, each with its five most cited works.
MATCH (c:Citedyn:Corpus {name: $corpus, state: 'ready'}) WHERE 'Topic' IN c.groups
MATCH (t:Topic) WHERE t.corpus = $corpus
WITH t ORDER BY t.publications DESC, t.id LIMIT 20
RETURN t, COLLECT {
  MATCH path = (t)<-[:ABOUT]-(p:Publication)
  RETURN path ORDER BY p.citations DESC, p.id LIMIT 5
} AS works
