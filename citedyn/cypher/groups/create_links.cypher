// A batch of memberships of one $type, from two lists of node ids. A position of 0 is none.
UNWIND range(0, size($tails) - 1) AS i
MATCH (a) WHERE id(a) = $tails[i]
MATCH (b) WHERE id(b) = $heads[i]
CREATE (a)-[:$($type) {position: nullIf($positions[i], 0)}]->(b)
