// The labels that are in use.
CALL db.labels() YIELD label RETURN label
