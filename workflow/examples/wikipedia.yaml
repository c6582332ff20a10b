# The thesis's grid on a dump of Wikipedia. docs/large-corpora.md tells how to get the folder `extracted`.
# The first two thesauri follow the thesis's method, coarse and fine. The third has the default method, which
# gives better topics. All share their counts.
thesauri:
  - name: wiki-n200
    build: extracted
    build_settings: {similarity: shared, neighbours: 200, ego_edges: 200, max_sense_size: 200}
  - name: wiki-n30
    build: extracted
    build_settings: {similarity: shared, neighbours: 200, ego_edges: 30, max_sense_size: 200}
  - name: wiki
    build: extracted
thresholds: [0, 500, 1200, 2000]
methods: [chinese-whispers, louvain]
extra_cells:
  - {method: refined, thesaurus: wiki}
