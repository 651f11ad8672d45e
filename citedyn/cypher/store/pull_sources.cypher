// Every ref-source, with the node ids of its ends.
MATCH (p:Publication {corpus: $corpus})-[s:HAS_SOURCE]->(n:Publication {corpus: $corpus})
RETURN id(p) AS paper, id(n) AS source, toStringOrNull(s.origin) AS origin,
       toFloatOrNull(s.score) AS score, toStringOrNull(s.sentence) AS sentence
