// A batch of publications from parallel lists. They stay hidden until store/reveal.
// $columns has a list for each of the user's own $names.
UNWIND range(0, size($id) - 1) AS i
CREATE (p:CorpusLabel {
  id: $id[i], ordinal: $ordinal[i], date: $date[i], title: $title[i], venue: $venue[i],
  field: $field[i], authors: nullIf($authors[i], []),
  year: CASE WHEN NOT isNaN($year[i]) THEN toInteger($year[i]) END
})
FOREACH (k IN range(0, size($names) - 1) | SET p[$names[k]] = $columns[k][i])
RETURN collect(id(p)) AS nodes
