# Leiden against two of the thesis's methods. In a copy of this folder:
#   pip install igraph && structured-topics run --cores 8
thesauri: [wiki-coarse]
thresholds: [500]
methods: [chinese-whispers, louvain, leiden]
method_settings:
  leiden: {function: "mine.py:leiden", resolution: 20}
measures:
  largest: {function: "mine.py:largest", better: lower}
seeds: [0, 1, 2, 3, 4]
