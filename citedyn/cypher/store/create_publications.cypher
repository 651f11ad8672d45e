// A batch of publications, with the properties in $rows. They stay hidden until store/reveal.
UNWIND $rows AS row
CREATE (p:CorpusLabel)
SET p += row
RETURN collect(id(p)) AS nodes
