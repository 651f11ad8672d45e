"""The procedures that the managed server loads: all of GDS but its exports.

An export writes a database or files even in a read-only session. Neo4j can be told only what to
load, not what to leave out, so these are the other families of OpenGDS 2.13.
"""

_FAMILIES = """
    allShortestPaths alpha.linkprediction alpha.ml alpha.pipeline articleRank articulationPoints
    bellmanFord beta.graphSage beta.pipeline betweenness bfs bridges closeness collapsePath
    conductance dag debug degree dfs eigenvector fastRP graph.drop graph.exists graph.filter
    graph.generate graph.graphProperty graph.list graph.node graph.project graph.relationship
    graph.sample hashgnn hits influenceMaximization isLicensed k1coloring kSpanningTree kcore kmeans
    knn labelPropagation leiden license list localClusteringCoefficient louvain maxkcut memory
    model.drop model.exists model.list modularity node2vec nodeSimilarity pageRank pipeline
    prizeSteinerTree randomWalk scaleProperties scc shortestPath similarity sllpa spanningTree
    steinerTree triangle userLog util version wcc
"""

ALLOWLIST_SETTING = "dbms.security.procedures.allowlist"
ALLOWLIST = ",".join(f"gds.{family}*" for family in _FAMILIES.split())
