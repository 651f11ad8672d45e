// How many relationships at the publications are not of citedyn's making.
MATCH (:Publication {corpus: $corpus})-[link]-(other)
WHERE NOT (link:CITES|HAS_SOURCE AND other:CorpusLabel OR link:REFERS_TO AND other:OutsideLabel)
  AND NOT (link:WROTE|PUBLISHED_IN|AFFILIATED_WITH|ABOUT AND coalesce(other.corpus, '') = $corpus)
RETURN count(DISTINCT link) AS links
