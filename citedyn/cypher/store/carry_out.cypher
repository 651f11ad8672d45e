// All that a page of $nodes has, with the relationships that start at them.
UNWIND $nodes AS node
MATCH (n) WHERE id(n) = node
RETURN collect({
  node: node, labels: labels(n), properties: properties(n),
  links: [(n)-[r]->(m) | {to: id(m), type: type(r), properties: properties(r)}]
}) AS rows
