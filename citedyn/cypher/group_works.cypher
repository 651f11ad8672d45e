// The works of the group $id in order of time, each with the years of the works that cite it.
// $label is Author, Venue, Institution or Topic.
MATCH (g:$($label) {corpus: $corpus, id: $id})
MATCH (g)-[:WROTE|PUBLISHED_IN|AFFILIATED_WITH|ABOUT]-(p:Publication)
RETURN p.id AS id, p.title AS title, p.year AS year, p.citations AS citations,
       COLLECT {
         MATCH (p)<-[:CITES]-(later:Publication) WHERE later.corpus = $corpus AND later <> p
         WITH DISTINCT later WHERE later.year IS :: INTEGER NOT NULL
         RETURN later.year
       } AS cited_in
ORDER BY p.ordinal
