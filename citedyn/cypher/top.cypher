// The publications with the highest value of the property $by. $since and $until may be null.
// Where a property has a flag such as disruption_reliable, only the flagged are ranked.
MATCH (p:Publication {corpus: $corpus})
WHERE ($since IS NULL OR p.year >= $since) AND ($until IS NULL OR p.year <= $until)
WITH p, p[$by] AS value WHERE value = value AND coalesce(p[$by + '_reliable'], true)
WITH p, value ORDER BY value DESC, p.ordinal LIMIT $limit + size($exclude)
WHERE NOT p.id IN $exclude
RETURN p.id AS id, p.title AS title, p.year AS year, value LIMIT $limit
