// How many relationships at the publications are no citation or ref-source within the corpus.
MATCH (:Publication {corpus: $corpus})-[link]-(other)
WHERE NOT (link:CITES|HAS_SOURCE AND other:CorpusLabel OR link:REFERS_TO AND other:OutsideLabel)
RETURN count(DISTINCT link) AS links
