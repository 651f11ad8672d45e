// The properties $names of the publications $ids, with their degrees counted afresh.
UNWIND $ids AS id
MATCH (p:Publication {corpus: $corpus, id: id})
RETURN [name IN $names | CASE name
  WHEN 'citations' THEN COUNT { (p)<-[:CITES]-(:Publication {corpus: $corpus}) }
  WHEN 'references' THEN COUNT { (p)-[:CITES]->(:Publication {corpus: $corpus}) }
  ELSE p[name]
END] AS values
