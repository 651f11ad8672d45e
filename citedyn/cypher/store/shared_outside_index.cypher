// Serves users' own queries, which find an outside work by corpus and id.
CREATE INDEX citedyn_outside_work IF NOT EXISTS FOR (w:OutsideWork) ON (w.corpus, w.id)
