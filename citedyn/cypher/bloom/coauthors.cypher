// An author, by id or name, with up to 200 links to co-authors through the works that they share.
MATCH (a:Author) WHERE a.corpus = $corpus AND (a.id = $name OR toLower(a.name) = toLower($name))
RETURN a, COLLECT {
  MATCH path = (a)-[:WROTE]->(:Publication)<-[:WROTE]-(other:Author)
  RETURN path ORDER BY COUNT { (other)-[:WROTE]->() } DESC, other.id LIMIT 200
} AS coauthors
