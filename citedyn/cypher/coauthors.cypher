// Who has written most often with the author $id.
MATCH (a:Author {corpus: $corpus, id: $id})-[:WROTE]->(p)<-[:WROTE]-(other:Author)
RETURN other.id AS id, other.name AS name, count(p) AS shared
ORDER BY shared DESC, id LIMIT $limit
