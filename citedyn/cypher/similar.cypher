// The $limit publications nearest to one in the CCM's space, out of $pool from the vector index.
// A work that is not placed has an arbitrary vector, so it neither has neighbours nor is one.
MATCH (c:Citedyn:Corpus {name: $corpus, state: 'ready'})
MATCH (p:Publication {corpus: $corpus, id: $id})
WHERE p.ccm_embedding IS NOT NULL AND coalesce(p.ccm_placed, true)
CALL db.index.vector.queryNodes(c.vector_index, $pool, p.ccm_embedding) YIELD node, score
WHERE node <> p AND coalesce(node.ccm_placed, true)
WITH node, score ORDER BY score DESC, node.id LIMIT $limit
RETURN node.id AS id, node.title AS title, node.year AS year, 2 * score - 1 AS similarity
