// Deletes the $nodes that an addition has made publications of, or merged with another work.
UNWIND $nodes AS node
MATCH (w:OutsideLabel) WHERE id(w) = node
DETACH DELETE w
