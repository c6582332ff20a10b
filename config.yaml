# The grid: every thesaurus × every threshold × every method. docs/grid.md describes each setting.
# Paths are relative to the folder in which the workflow runs.

# The four embedded samples are built from 60 million words of Wikipedia and news. They are not the thesis's
# thesauri. To use your own, replace the list:
#   - {name: mine, path: ddt.csv.gz, frequencies: counts.tsv, isa: isa.tsv}
#   - {name: from-text, build: [corpus/]}
thesauri: [wiki-coarse, wiki-fine, news-coarse, news-fine]

# A corpus to build from is counted in shards of about so many megabytes of text, a job each. Their files lie
# in `temp_dir` until they are merged; without one, in results/temp/.
shard_mb: 100
temp_dir: null

# A word stays if its count is above the threshold.
thresholds: [0, 500, 1200, 2000]

# chinese-whispers, louvain, mcl, refined, or a name from `method_settings`.
methods: [chinese-whispers, louvain]

# More methods for a part of the grid. An entry whose thesaurus or threshold is not in the grid adds nothing.
extra_cells:
  - {method: mcl, thesaurus: news-coarse, threshold: 2000}
  - {method: refined, threshold: 0}

# Settings of a method, or a new name for an algorithm with other settings:
#   louvain-top: {algorithm: louvain, level: top}
# or your own function(adjacency, seed, **settings), which gives a label for each row:
#   leiden: {function: "mine.py:leiden", resolution: 2}
method_settings: {}

# Your own function(model), which gives a number for the tables:
#   largest: {function: "mine.py:largest", better: lower}
measures: {}

# compiled: Numba kernels. reference: networkx, chinese-whispers, python-louvain and markov-clustering.
backend: compiled

# With several seeds, the tables give the mean, the spread, and how far the seeds' topics agree.
seeds: [0]

# The word counts and IS-A pairs of thesauri that name none of their own. The samples bring their counts.
frequencies: null
isa: embedded

# The labels that a topic is shown with (thesis chapter 8).
labels:
  wordnet: direct  # or ancestors
  isa: counts-tfidf  # or plain, counts, tfidf

# The hypernyms of the hypernym graph (chapter 11): isa or wordnet.
hypernyms: isa

# The lexicon that topics are mapped to (chapter 12): embedded, or a file such as BabelDomains'.
domains: embedded

# The folder of filled sheets (chapter 10). The workflow reads it and never writes to it.
annotations: annotations

# The LaTeX tables fit a paper of 1 or 2 columns.
latex_columns: 1

# Topics made elsewhere, to label and compare like the others:
#   - {name: watset, path: clusters.tsv}
imported: []

# For the target `published`: a folder with the thesis's models. Without one they are downloaded.
published:
  folder: null

# For the target `categorization`: topics, the topic of each class, and texts with their classes.
categorization:
  topics: null
  classes: null
  texts: null

# For the target `documents`, which compares our topics of a collection with those of LDA and NMF.
documents:
  path: null  # A table, a folder or an archive
  column: null  # That of the texts, if not `text`
  classes: null  # A column of known classes; `folder` for a folder's subfolders
  encoding: utf-8
  topics: []  # The numbers to try; by default that of the classes, or else 10 and 20
  seeds: [0, 1, 2]

# For the target `wsi`: the folder of SemEval-2010 task 14, and the numbers of LDA topics to try.
wsi:
  folder: null
  words: null  # Only these, such as [promotion.n]
  topics: [3, 4, 5, 6, 7, 8, 9, 10]
  encoder: null  # A masked language model to compare too, such as google-bert/bert-base-uncased
