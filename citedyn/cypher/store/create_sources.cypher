// A batch of ref-sources from parallel lists.
UNWIND range(0, size($paper) - 1) AS i
MATCH (a:CorpusLabel) WHERE id(a) = $paper[i]
MATCH (b:CorpusLabel) WHERE id(b) = $source[i]
CREATE (a)-[:HAS_SOURCE {
  origin: $origin[i], sentence: $sentence[i],
  score: CASE WHEN isNaN($score[i]) THEN null ELSE $score[i] END
}]->(b)
