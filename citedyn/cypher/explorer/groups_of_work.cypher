// The authors of the publication $id in their order, and its venue, institutions and topic.
MATCH (:Publication {corpus: $corpus, id: $id})-[link:WROTE|PUBLISHED_IN|AFFILIATED_WITH|ABOUT]-(g)
WHERE g.corpus = $corpus
RETURN labels(g) AS labels, g.id AS id, g.name AS name ORDER BY link.position, name
