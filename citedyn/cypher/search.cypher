// The publication whose id is $text, then matches of the Lucene query $lucene. Among the best
// $pool matches, the well cited come first.
MATCH (c:Citedyn:Corpus {name: $corpus, state: 'ready'})
CALL (c) {
  MATCH (p:Publication {corpus: $corpus, id: $text})
  RETURN p, 1e9 AS score
  UNION ALL
  CALL db.index.fulltext.queryNodes(c.search_index, $lucene, {limit: $pool}) YIELD node, score
  RETURN node AS p, score
}
WITH p, max(score) AS score
WITH p, score, COUNT { (p)<-[:CITES]-(:Publication {corpus: $corpus}) } AS citations
ORDER BY score * log(10 + citations) DESC, p.id LIMIT $limit
RETURN p.id AS id, p.title AS title, p.year AS year, citations
