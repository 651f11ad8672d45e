// A batch of groups, with the properties in $rows.
UNWIND $rows AS row
CREATE (g:CorpusLabel:GroupLabel {corpus: $corpus})
SET g += row
RETURN collect(id(g)) AS nodes
