from structured_topics.thesaurus.scanner import Names, spans_of

__all__ = ["Names", "spans_of"]
