// The id of every node, whoever made it.
MATCH (n) RETURN collect(id(n)) AS nodes
