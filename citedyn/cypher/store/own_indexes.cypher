// citedyn's indexes, but for that of its constraint.
SHOW INDEXES YIELD name, state, owningConstraint, createStatement
WHERE name STARTS WITH 'citedyn_' AND owningConstraint IS NULL
RETURN state, createStatement
