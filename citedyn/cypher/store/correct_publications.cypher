// Sets each of $changes on the publication with its id.
UNWIND $changes AS change
MATCH (p:CorpusLabel {id: change.id})
SET p += change
