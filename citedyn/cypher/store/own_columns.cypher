// The properties of publications that are not among $ours, with the types of their values.
MATCH (p:Publication {corpus: $corpus})
UNWIND [name IN keys(p) WHERE NOT name IN $ours] AS name
RETURN name, collect(DISTINCT valueType(p[name])) AS types ORDER BY name
