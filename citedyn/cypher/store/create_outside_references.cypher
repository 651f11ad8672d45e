// A batch of references to outside works, from two lists of node ids.
UNWIND range(0, size($citing) - 1) AS i
MATCH (p:CorpusLabel) WHERE id(p) = $citing[i]
MATCH (w:OutsideLabel) WHERE id(w) = $work[i]
CREATE (p)-[:REFERS_TO]->(w)
