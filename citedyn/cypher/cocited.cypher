// The $limit works most often cited together with the work $id, outside works included, apart from
// the ids in $exclude. `cosine` is that count over the geometric mean of the two citation counts.
CALL () {
  MATCH (p:Publication {corpus: $corpus, id: $id}) RETURN p
  UNION ALL
  MATCH (p:OutsideWork {corpus: $corpus, id: $id}) RETURN p
}
MATCH (p)<-[:CITES|REFERS_TO]-(via:Publication {corpus: $corpus}) WHERE NOT via.id IN $exclude
MATCH (via)-[:CITES|REFERS_TO]->(other:Publication|OutsideWork {corpus: $corpus}) WHERE other <> p
WITH p, other, count(*) AS shared WHERE NOT other.id IN $exclude
WITH p, other, shared ORDER BY shared DESC, other.ordinal, other.year, other.id LIMIT $limit
RETURN other.id AS id, other.title AS title, other.year AS year, shared,
       shared / sqrt(COUNT { (p)<-[:CITES|REFERS_TO]-(:Publication {corpus: $corpus}) }
                     * COUNT { (other)<-[:CITES|REFERS_TO]-(:Publication {corpus: $corpus}) }) AS cosine
