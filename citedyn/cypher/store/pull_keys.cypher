// What puts a page of $nodes in order. An edit may have left any value in these properties.
UNWIND $nodes AS node
MATCH (p:Publication {corpus: $corpus}) WHERE id(p) = node
WITH node, p, toIntegerOrNull(p.year) AS year
RETURN collect(node) AS node, collect(coalesce(toStringOrNull(p.id), '')) AS id,
       collect(CASE WHEN 0 < year <= 9999 THEN year ELSE $undated END) AS year,
       collect(coalesce(toIntegerOrNull(p.ordinal), -1)) AS ordinal
