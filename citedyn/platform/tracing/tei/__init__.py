"""Papers in the TEI that GROBID writes: their text, citation markers and bibliographies."""
