// The outside work $id, with its citations.
MATCH (w:OutsideWork {corpus: $corpus, id: $id})
RETURN w.id AS id, w.year AS year, w.title AS title,
       COUNT { (w)<-[:REFERS_TO]-(:Publication {corpus: $corpus}) } AS citations
