// One step out from the publications $ids: how many works not in $seen it reaches, and the $limit
// most cited. $direction is 'in', 'out' or 'both'; $since and $until are years or null.
UNWIND $ids AS id
MATCH (p:Publication {corpus: $corpus, id: id})
CALL (p) {
  MATCH (p)-[:CITES]->(n:Publication {corpus: $corpus}) WHERE $direction <> 'in'
  RETURN n, 'cited by' AS relation
  UNION ALL
  MATCH (p)<-[:CITES]-(n:Publication {corpus: $corpus}) WHERE $direction <> 'out'
  RETURN n, 'cites' AS relation
}
WITH id, n, relation
WHERE ($since IS NULL OR n.year >= $since) AND ($until IS NULL OR n.year <= $until)
WITH n, n.id AS found, min([id, relation]) AS link
WHERE NOT found IN $seen
// The server knows a node's degree without reading its links, which matters beside a hub.
WITH n, link ORDER BY COUNT { (n)<-[:CITES]-() } DESC, found
WITH count(*) AS total, collect({n: n, link: link})[..$limit] AS kept
RETURN total, [row IN kept | {
  id: row.n.id, title: row.n.title, year: row.n.year,
  citations: COUNT { WITH row.n AS n MATCH (n)<-[:CITES]-(:Publication {corpus: $corpus}) },
  via: row.link[0], relation: row.link[1]
}] AS neighbours
