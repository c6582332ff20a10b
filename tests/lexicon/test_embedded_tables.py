import pytest
from polars.testing import assert_frame_equal

from structured_topics.bundle import embedded_table
from structured_topics.lexicon.domains import read_domains
from structured_topics.lexicon.embedded import read_embedded
from structured_topics.lexicon.isa import read_isa
from structured_topics.thesaurus.frequencies import read_frequencies


@pytest.mark.parametrize(
    ("kind", "reader"), [("frequencies", read_frequencies), ("isa", read_isa), ("domains", read_domains)]
)
def test_an_embedded_table_needs_none_of_its_readers_corrections(kind, reader):
    assert_frame_equal(
        read_embedded(kind), reader(embedded_table(kind)), check_exact=True, check_row_order=False
    )
