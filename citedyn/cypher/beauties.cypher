// The $limit greatest sleeping beauties, apart from the ids in $exclude. Each was woken by the
// works that cited it within three years of its awakening and are most often cited beside it.
MATCH (p:Publication {corpus: $corpus}) WHERE p.awakening_year IS NOT NULL
WITH p ORDER BY p.beauty DESC, p.ordinal LIMIT $limit + size($exclude)
WHERE NOT p.id IN $exclude
WITH p LIMIT $limit
CALL (p) {
  MATCH (p)<-[:CITES]-(prince:Publication {corpus: $corpus})
  WHERE 0 <= prince.year - p.awakening_year <= 3 AND NOT prince.id IN $exclude
  WITH collect(prince) AS princes
  MATCH (p)<-[:CITES]-(both:Publication {corpus: $corpus})
  WITH princes, both MATCH (both)-[:CITES]->(prince) WHERE prince IN princes
  WITH prince, count(*) AS cocitations
  WITH prince, cocitations ORDER BY cocitations DESC, prince.year, prince.ordinal LIMIT 3
  RETURN collect(prince {.id, .title, .year, cocitations: cocitations}) AS woken_by
}
RETURN p.id AS id, p.title AS title, p.year AS year, p.citations AS citations, p.beauty AS beauty,
       p.awakening_year AS awakening_year, woken_by
ORDER BY beauty DESC, p.ordinal
