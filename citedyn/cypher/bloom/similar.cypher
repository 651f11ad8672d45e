// The 20 nearest publications in the CCM's knowledge space. Needs: citedyn fit --model ccm
MATCH (p:Publication {corpus: $corpus, id: $id})
MATCH (c:Citedyn:Corpus {name: $corpus, state: 'ready'})
WHERE 'ccm_embedding' IN c.finished AND p.ccm_embedding IS NOT NULL AND coalesce(p.ccm_placed, true)
CALL (c, p) {
  CALL db.index.vector.queryNodes(c.vector_index, 300, p.ccm_embedding) YIELD node, score
  WHERE node <> p AND coalesce(node.ccm_placed, true)
  RETURN node ORDER BY score DESC, node.id LIMIT 20
}
OPTIONAL MATCH (p)-[link:CITES]-(node)
RETURN p, link, node
