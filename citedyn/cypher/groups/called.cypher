// Up to two groups with $text for their id or, in any case, their name.
MATCH (g:CorpusLabel) WHERE g.id = $text OR toLower(g.name) = toLower($text)
RETURN properties(g) AS found ORDER BY g.id <> $text LIMIT 2
