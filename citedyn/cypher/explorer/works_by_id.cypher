// The works $ids in that order, with the citations that `stats` counted.
UNWIND $ids AS id
MATCH (p:Publication {corpus: $corpus, id: id})
RETURN p.id AS id, toStringOrNull(p.title) AS title, toIntegerOrNull(p.year) AS year,
       p.citations AS citations
