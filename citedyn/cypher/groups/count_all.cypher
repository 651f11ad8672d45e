// How many groups of one kind there are. The server keeps this count, and reads no node.
MATCH (g:CorpusLabel) RETURN count(g) AS groups
