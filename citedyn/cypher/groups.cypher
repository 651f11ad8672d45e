// The groups with the highest measure $sort, among those with $least publications or more.
// $label is Author, Venue, Institution or Topic.
MATCH (g:$($label) {corpus: $corpus}) WHERE g.publications >= $least
WITH g ORDER BY coalesce(g[$sort], -1) DESC, g.citations DESC, g.publications DESC, g.id
LIMIT $limit
RETURN g.id AS id, g.name AS name, g.publications AS publications, g.citations AS citations,
       g.h_index AS h_index, g.normalised_citations AS normalised_citations,
       g.top10_share AS top10_share,
       g.normalised_citations_low AS normalised_citations_low,
       g.normalised_citations_high AS normalised_citations_high,
       g.top10_share_low AS top10_share_low, g.top10_share_high AS top10_share_high
