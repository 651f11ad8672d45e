// The $limit works that share the most references with the publication $id, outside works included,
// apart from the ids in $exclude. `cosine` is that count over the geometric mean of the two
// reference counts.
MATCH (p:Publication {corpus: $corpus, id: $id})
MATCH (p)-[:CITES|REFERS_TO]->(via:Publication|OutsideWork {corpus: $corpus})
WHERE NOT via.id IN $exclude
MATCH (via)<-[:CITES|REFERS_TO]-(other:Publication {corpus: $corpus}) WHERE other <> p
WITH p, other, count(*) AS shared WHERE NOT other.id IN $exclude
WITH p, other, shared ORDER BY shared DESC, other.ordinal LIMIT $limit
RETURN other.id AS id, other.title AS title, other.year AS year, shared, shared / sqrt(
  COUNT { (p)-[:CITES|REFERS_TO]->(:Publication|OutsideWork {corpus: $corpus}) }
  * COUNT { (other)-[:CITES|REFERS_TO]->(:Publication|OutsideWork {corpus: $corpus}) }
) AS cosine
