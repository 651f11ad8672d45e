// The publications that may have an identifier: their id or DOI holds $core, in any case, or a
// reporter citation of theirs starts with $volume and ends with $page.
MATCH (p:Publication {corpus: $corpus})
WHERE toLower(toStringOrNull(p.id)) CONTAINS $core OR toLower(toStringOrNull(p.doi)) CONTAINS $core
   OR any(cite IN p.cites_as WHERE cite STARTS WITH $volume AND cite ENDS WITH $page)
RETURN p.id AS id, p.doi AS doi, p.cites_as AS cites_as ORDER BY p.ordinal
