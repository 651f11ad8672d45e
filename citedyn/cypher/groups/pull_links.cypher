// The relationships of one $type between a page of groups' $nodes and the corpus's publications,
// packed as in store/pull_citations.
UNWIND range(0, size($nodes) - 1) AS i
MATCH (g:CorpusLabel) WHERE id(g) = $nodes[i]
MATCH (g)-[link]-(p:Publication) WHERE type(link) = $type AND p.corpus = $corpus
RETURN collect(i * 1099511627776 + id(p)) AS pairs, collect(id(link)) AS links,
       collect(coalesce(toIntegerOrNull(link.position), 0)) AS positions
