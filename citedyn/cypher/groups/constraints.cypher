// The labels that the database has constraints on.
SHOW CONSTRAINTS YIELD name, labelsOrTypes
RETURN labelsOrTypes[0] AS label, name
