// Sets the properties in each of $rows on its one of $nodes. A null removes a property.
UNWIND range(0, size($nodes) - 1) AS i
MATCH (p:Publication {corpus: $corpus}) WHERE id(p) = $nodes[i]
SET p += $rows[i]
