// The disruption of the publication $id over the $window years after its own, with the counts
// behind it: i works cite only it, j cite it and a reference of it, and k only a reference.
// Outside works count as references. All are null until the corpus covers the whole window.
MATCH (c:Citedyn:Corpus {name: $corpus, state: 'ready'})
MATCH (p:Publication {corpus: $corpus, id: $id})
WITH p, COLLECT {
  MATCH (p)-[:CITES]->(r:Publication {corpus: $corpus}) WHERE c.first_year <= r.year <= p.year
  RETURN r
  UNION ALL
  MATCH (p)-[:REFERS_TO]->(r:OutsideWork {corpus: $corpus}) RETURN r
} AS references, c.first_year <= p.year <= coalesce(c.partial_year - 1, c.last_year) - $window AS closed
CALL (p, references) {
  UNWIND references + p AS cited
  MATCH (cited)<-[:CITES|REFERS_TO]-(later:Publication {corpus: $corpus})
  WHERE 0 < later.year - p.year <= $window
  WITH later, max(cited = p) AS it, max(cited <> p) AS reference
  RETURN sum(toInteger(it AND NOT reference)) AS i, sum(toInteger(it AND reference)) AS j,
         sum(toInteger(NOT it)) AS k
}
WITH references, CASE WHEN closed THEN {i: i, j: j, k: k} END AS n
RETURN n.i AS i, n.j AS j, n.k AS k, CASE WHEN references <> [] AND n.i + n.j + n.k > 0
  THEN 1.0 * (n.i - n.j) / (n.i + n.j + n.k)
END AS disruption
