// Finds a group by corpus and id.
CREATE INDEX citedyn_GroupLabel IF NOT EXISTS FOR (g:GroupLabel) ON (g.corpus, g.id)
