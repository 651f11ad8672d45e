// The node id of every publication.
MATCH (p:Publication {corpus: $corpus})
RETURN collect(id(p)) AS nodes
