// Waits until every index is built.
CALL db.awaitIndexes($seconds)
