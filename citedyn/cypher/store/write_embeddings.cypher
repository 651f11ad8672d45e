// As store/write_properties. A node also gets its row of $vectors, in single precision, or with
// -1 in $rows loses its embedding.
UNWIND range(0, size($nodes) - 1) AS i
MATCH (p:Publication {corpus: $corpus}) WHERE id(p) = $nodes[i]
FOREACH (k IN range(0, size($names) - 1) | SET p[$names[k]] = $columns[k][i])
FOREACH (_ IN CASE WHEN $rows[i] < 0 THEN [1] END | REMOVE p.ccm_embedding)
WITH p, $rows[i] AS row WHERE row >= 0
CALL db.create.setNodeVectorProperty(p, 'ccm_embedding', $vectors[row])
