// One row if the database has any node.
MATCH (n) RETURN 1 AS found LIMIT 1
