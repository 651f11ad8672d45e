// The papers that have $id as a ref-source, those they inspired in turn, and so on up to $depth
// steps (null for any depth), along edges whose origin is among $origins. A row is one edge.
MATCH (p:Publication {corpus: $corpus, id: $id})
MATCH path = ANY SHORTEST
  (p) (()<-[s:HAS_SOURCE WHERE s.origin IN $origins]-(:Publication {corpus: $corpus}))* (via)
WITH via, length(path) + 1 AS depth
WHERE $depth IS NULL OR depth <= $depth
MATCH (via)<-[s:HAS_SOURCE WHERE s.origin IN $origins]-(n:Publication {corpus: $corpus})
RETURN n.id AS id, n.title AS title, coalesce(n.year, n.traced_year) AS year, depth,
       via.id AS via, s.origin AS origin, s.score AS score
ORDER BY depth, via, origin = 'predicted', score DESC, id, origin
