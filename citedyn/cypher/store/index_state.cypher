// ONLINE once $index is whole, and no row if there is no such index.
SHOW INDEXES YIELD name, state WHERE name = $index
RETURN state
