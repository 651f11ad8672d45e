// How many groups have $least publications or more.
MATCH (g:CorpusLabel) WHERE g.publications >= $least
RETURN count(g) AS groups
