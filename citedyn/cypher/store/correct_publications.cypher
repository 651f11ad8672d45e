// Sets the values of each of $corrections on its node.
UNWIND $corrections AS correction
MATCH (p:CorpusLabel) WHERE id(p) = correction.node
SET p += correction.values
