// As store/write_properties. A node also gets its one of $vectors, in single precision, or with
// -1 in $places loses its embedding.
UNWIND range(0, size($nodes) - 1) AS i
MATCH (p:Publication {corpus: $corpus}) WHERE id(p) = $nodes[i]
SET p += $rows[i]
FOREACH (_ IN CASE WHEN $places[i] < 0 THEN [1] END | REMOVE p.ccm_embedding)
WITH p, $places[i] AS place WHERE place >= 0
CALL db.create.setNodeVectorProperty(p, 'ccm_embedding', $vectors[place])
