// All works that cite the work $id ($direction 'in') or that it cites ('out'), the most cited
// first. Either end may be an outside work.
CALL () {
  MATCH (p:Publication {corpus: $corpus, id: $id}) RETURN p
  UNION ALL
  MATCH (p:OutsideWork {corpus: $corpus, id: $id}) RETURN p
}
CALL (p) {
  MATCH (p)<-[:CITES|REFERS_TO]-(n:Publication {corpus: $corpus}) WHERE $direction = 'in' RETURN n
  UNION
  MATCH (p)-[:CITES|REFERS_TO]->(n:Publication|OutsideWork {corpus: $corpus})
  WHERE $direction = 'out' RETURN n
}
RETURN toString(n.id) AS id, toStringOrNull(n.title) AS title, toIntegerOrNull(n.year) AS year,
       COUNT { (n)<-[:CITES|REFERS_TO]-(:Publication {corpus: $corpus}) } AS citations,
       n:OutsideWork AS outside
ORDER BY citations DESC, year, id
