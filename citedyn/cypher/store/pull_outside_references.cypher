// As store/pull_citations, for references to outside works.
UNWIND range(0, size($nodes) - 1) AS i
MATCH (a:Publication {corpus: $corpus}) WHERE id(a) = $nodes[i]
MATCH (a)-[:REFERS_TO]->(b)
RETURN collect(i * 1099511627776 + id(b)) AS pairs
