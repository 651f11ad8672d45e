// Where a paper's most cited ref-source stands among its references. Rank 1 is the most cited; a
// source that ties with others stands in the middle of them. `counted` is 'source_citations' if most
// references of the origin's papers have the publisher's count, and the others are then left out.
// Otherwise it is 'within_corpus'.
MATCH (p:Publication {corpus: $corpus})-[s:HAS_SOURCE]->(n:Publication {corpus: $corpus})
WITH p, s.origin AS origin, collect(n) AS sources
MATCH (p)-[:CITES]->(other:Publication {corpus: $corpus})
WITH p, origin, other IN sources AS is_source, toFloatOrNull(other.source_citations) AS given,
     COUNT { (other)<-[:CITES]-(:Publication {corpus: $corpus}) } AS within
WITH origin, 2 * count(CASE WHEN given >= 0 THEN 1 END) > count(*) AS is_given,
     collect({paper: p, is_source: is_source, given: given, within: within}) AS references
UNWIND references AS r
WITH origin, is_given, r, CASE WHEN is_given THEN r.given ELSE r.within END AS citations
WHERE citations >= 0
WITH origin, is_given, r.paper AS p, collect(citations) AS counts,
     max(CASE WHEN r.is_source THEN citations END) AS best
WHERE best IS NOT NULL
RETURN origin, coalesce(p.field, 'unknown') AS topic,
       size([c IN counts WHERE c > best]) + (size([c IN counts WHERE c = best]) + 1) / 2 AS rank,
       count(*) AS papers,
       CASE WHEN is_given THEN 'source_citations' ELSE 'within_corpus' END AS counted
ORDER BY origin, topic, rank
