// How many memberships the groups of one kind have.
MATCH (g:CorpusLabel)
RETURN coalesce(sum(COUNT { (g)-[:WROTE|PUBLISHED_IN|AFFILIATED_WITH|ABOUT]-() }), 0) AS links
