// Those of the $names that the database has ever given to a property.
CALL db.propertyKeys() YIELD propertyKey AS name WHERE name IN $names
RETURN name
