// Every group of one kind, with its measures. Only a topic has a trend.
MATCH (g:$($label) {corpus: $corpus})
RETURN g.id AS id, g.name AS name, g.publications AS publications, g.citations AS citations,
       g.h_index AS h_index, g.normalised_citations AS normalised_citations,
       g.top10_share AS top10_share, g.change AS change, g.change_low AS change_low,
       g.change_high AS change_high, g.trend AS trend
