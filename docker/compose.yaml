# Neo4j with Graph Data Science, and citedyn with its explorer. See docs/docker.md.
name: citedyn

x-citedyn: &citedyn
  pull_policy: build
  init: true
  # Files that a command writes belong to this user on the host.
  user: ${CITEDYN_USER:-1000:1000}
  environment:
    CITEDYN_NEO4J_URI: bolt://neo4j:7687
    CITEDYN_NEO4J_USER: neo4j
    CITEDYN_NEO4J_PASSWORD: ${CITEDYN_NEO4J_PASSWORD:?choose one and put it in docker/.env}
  volumes:
    - state:/state
    - ${CITEDYN_FILES:-.}:/files
  depends_on:
    neo4j:
      condition: service_healthy

services:
  neo4j:
    image: neo4j:5.26-community
    environment:
      NEO4J_AUTH: neo4j/${CITEDYN_NEO4J_PASSWORD:?choose one and put it in docker/.env}
      NEO4J_PLUGINS: '["graph-data-science"]'
      NEO4J_dbms_security_procedures_unrestricted: gds.*
      # All of GDS but its exports, which write even in a read-only session.
      NEO4J_dbms_security_procedures_allowlist: "\
        gds.allShortestPaths*,gds.alpha.linkprediction*,gds.alpha.ml*,gds.alpha.pipeline*,\
        gds.articleRank*,gds.articulationPoints*,gds.bellmanFord*,gds.beta.graphSage*,\
        gds.beta.pipeline*,gds.betweenness*,gds.bfs*,gds.bridges*,gds.closeness*,\
        gds.collapsePath*,gds.conductance*,gds.dag*,gds.debug*,gds.degree*,gds.dfs*,\
        gds.eigenvector*,gds.fastRP*,gds.graph.drop*,gds.graph.exists*,gds.graph.filter*,\
        gds.graph.generate*,gds.graph.graphProperty*,gds.graph.list*,gds.graph.node*,\
        gds.graph.project*,gds.graph.relationship*,gds.graph.sample*,gds.hashgnn*,gds.hits*,\
        gds.influenceMaximization*,gds.isLicensed*,gds.k1coloring*,gds.kSpanningTree*,gds.kcore*,\
        gds.kmeans*,gds.knn*,gds.labelPropagation*,gds.leiden*,gds.license*,gds.list*,\
        gds.localClusteringCoefficient*,gds.louvain*,gds.maxkcut*,gds.memory*,gds.model.drop*,\
        gds.model.exists*,gds.model.list*,gds.modularity*,gds.node2vec*,gds.nodeSimilarity*,\
        gds.pageRank*,gds.pipeline*,gds.prizeSteinerTree*,gds.randomWalk*,gds.scaleProperties*,\
        gds.scc*,gds.shortestPath*,gds.similarity*,gds.sllpa*,gds.spanningTree*,gds.steinerTree*,\
        gds.triangle*,gds.userLog*,gds.util*,gds.version*,gds.wcc*"
      NEO4J_server_directories_import: import
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_db_tx__log_preallocate: "false"
      NEO4J_db_tx__log_rotation_retention__policy: keep_none
      NEO4J_server_memory_heap_max__size: ${CITEDYN_HEAP:-2g}
      NEO4J_server_memory_pagecache_size: ${CITEDYN_PAGE_CACHE:-1g}
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - graph:/data
    # If the plugin's download fails, the server starts without it. So ask the plugin.
    healthcheck:
      test:
        - CMD-SHELL
        - NEO4J_PASSWORD="$${NEO4J_AUTH#neo4j/}" cypher-shell -u neo4j "RETURN gds.version()"
      interval: 20s
      timeout: 20s
      retries: 5
      start_period: 5m
    stop_grace_period: 2m

  citedyn:
    <<: *citedyn
    image: citedyn:cpu
    build:
      context: ..
      dockerfile: docker/Dockerfile
    command: [browse, --in-container, --port, "8765"]
    ports:
      - 127.0.0.1:8765:8765

  citedyn-gpu:
    <<: *citedyn
    profiles: [gpu]
    image: citedyn:gpu
    build:
      context: ..
      dockerfile: docker/Dockerfile
      args:
        TORCH_BACKEND: ""
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: all
              capabilities: [gpu]

  # Converts PDFs for `trace --grobid`. This is the small image; "-full" has 8 GB.
  grobid:
    profiles: [grobid]
    image: grobid/grobid:0.9.1-crf
    # As GROBID's manual advises, since its PDF reader is a child process that can crash.
    init: true
    ulimits:
      core: 0
    ports:
      - 127.0.0.1:8070:8070

volumes:
  graph:
  state:
