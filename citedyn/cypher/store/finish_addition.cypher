// The last step of an addition. Until the corpus has been checked, nothing derived may be shown.
MATCH (c:Citedyn:Corpus {label: 'CorpusLabel', state: 'ready'})
SET c += $facts, c.finished = []
