// Moves the property $name to $kept, for all publications or none.
MATCH (p:CorpusLabel) WHERE p[$name] IS NOT NULL
SET p[$kept] = p[$name], p[$name] = null
