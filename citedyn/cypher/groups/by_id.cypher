// The groups $ids. $label is Author, Venue, Institution or Topic.
UNWIND $ids AS id
MATCH (g:$($label) {corpus: $corpus, id: id})
RETURN properties(g) AS found
