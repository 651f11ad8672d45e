// Gives bare nodes the $rows of store/carry_out.
UNWIND $rows AS row
MATCH (n) WHERE id(n) = row.node
SET n = row.properties, n:$(row.labels)
WITH n, row
CALL (n, row) {
  UNWIND row.links AS link
  MATCH (m) WHERE id(m) = link.to
  CREATE (n)-[r:$(link.type)]->(m)
  SET r = link.properties
  RETURN count(r) AS links
}
RETURN count(n) AS nodes, sum(links) AS links
