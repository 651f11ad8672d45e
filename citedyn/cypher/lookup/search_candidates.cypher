// The $limit publications that a search should judge first: the well cited, and those with short
// titles. They are among the best $hits answers to $lucene, or among all if that is null. Each of
// the words $unindexed is their year, or its pattern matches their title or an author.
CALL () {
  UNWIND [lucene IN [$lucene] WHERE lucene IS NOT NULL] AS lucene
  CALL db.index.fulltext.queryNodes($index, lucene, $options) YIELD node
  RETURN node AS p
  UNION ALL
  UNWIND [lucene IN [$lucene] WHERE lucene IS NULL] AS none
  CALL (none) { MATCH (p:Publication {corpus: $corpus}) RETURN p }
  RETURN p
}
WITH p WHERE all(word IN $unindexed WHERE p.year = word.year OR any(
  text IN [p.title] + coalesce(p.authors, [])
  WHERE CASE WHEN toLower(toStringOrNull(text)) CONTAINS word.letters OR text IS NOT NFD NORMALIZED
    THEN normalize(toStringOrNull(text), NFD) =~ word.pattern END
))
WITH p LIMIT $hits
// The server knows a node's degree without reading its links.
WITH p, log(10 + COUNT { (p)<-[:CITES]-() }) / (100 + size(coalesce(toStringOrNull(p.title), '')))
  AS weight
ORDER BY weight DESC, p.id LIMIT $limit
RETURN p.id AS id, p.title AS title, p.authors AS authors, p.year AS year
