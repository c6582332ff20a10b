"""The tables that every grid gets. The workflow reads this list, so it imports nothing."""

# A table's number in the thesis, if it has one, and its title.
TABLES: dict[str, tuple[str | None, str]] = {
    "summary": ("13.1", "The models by the three experiments"),
    "methods": (None, "The methods side by side"),
    "differences": (None, "Which differences between methods exceed the noise"),
    "means": (None, "Means by method, thesaurus and threshold"),
    "sizes": (None, "Topic sizes and Davies-Bouldin index with every method"),
    "seeds": (None, "How far the topics of different seeds agree"),
    "thesauri": ("4.4", "The thesauri"),
    "nouns": ("6.1", "The thesauri with only their nouns"),
    "thresholds": ("6.2-6.5", "The thesauri at each frequency threshold"),
    "chinese-whispers-sizes": ("7.1", "Topic sizes with Chinese Whispers"),
    "chinese-whispers-davies-bouldin": ("7.2", "Davies-Bouldin index with Chinese Whispers"),
    "louvain-sizes": ("7.3", "Topic sizes with the Louvain method"),
    "louvain-davies-bouldin": ("7.4", "Davies-Bouldin index with the Louvain method"),
    "mcl": ("7.5", "Topic sizes and Davies-Bouldin index with Markov clustering"),
    "labels": ("8.2", "Relevant labels by strategy"),
    "interpretability": ("10.3", "Interpretable topics"),
    "interpretability-by-threshold": ("10.4", "Interpretable topics by frequency threshold"),
    "interpretability-by-method": ("10.5", "Interpretable topics by method"),
    "annotators": (None, "Interpretable topics by annotator"),
    "stale-marks": (None, "Marks that no longer count"),
    "hypernyms": ("11.3", "Hypernym graphs"),
    "hypernyms-by-method": ("11.4", "Hypernym graphs by method"),
    "hypernyms-by-thesaurus": ("11.5", "Hypernym graphs by thesaurus"),
    "hypernyms-by-threshold": ("11.6", "Hypernym graphs by frequency threshold"),
    "domains": ("12.3", "Cosine with the nearest domain"),
    "domains-by-method": ("12.4", "Domain cosine by method"),
    "domains-by-thesaurus": ("12.5", "Domain cosine by thesaurus"),
    "domains-by-threshold": ("12.6", "Domain cosine by frequency threshold"),
    "models": (None, "Every model"),
}
INDEX = "README.md"


def file_stem(table: str) -> str:
    number, _ = TABLES[table]
    return f"table-{number}-{table}" if number else table
