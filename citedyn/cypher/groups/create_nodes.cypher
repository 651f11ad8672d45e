// A batch of groups. $columns has a list for each of the properties $names.
UNWIND range(0, size($columns[0]) - 1) AS i
CREATE (g:CorpusLabel:GroupLabel)
SET g.corpus = $corpus
FOREACH (k IN range(0, size($names) - 1) | SET g[$names[k]] = $columns[k][i])
RETURN collect(id(g)) AS nodes
