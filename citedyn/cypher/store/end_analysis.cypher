// From now on, an analysis of the same files leaves this corpus alone.
MATCH (c:Citedyn:Corpus {label: 'CorpusLabel'})
REMOVE c.unfinished_analysis
