// Those of the $names that any publication has. Most are known to no node at all.
CALL db.propertyKeys() YIELD propertyKey AS name WHERE name IN $names
WITH name WHERE EXISTS { MATCH (p:CorpusLabel) WHERE p[name] IS NOT NULL }
RETURN name
