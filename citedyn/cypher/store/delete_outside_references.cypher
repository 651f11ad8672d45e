// Deletes references that an addition has matched to something else.
UNWIND range(0, size($citing) - 1) AS i
MATCH (p:CorpusLabel) WHERE id(p) = $citing[i]
MATCH (p)-[link:REFERS_TO]->(w) WHERE id(w) = $work[i]
DELETE link
