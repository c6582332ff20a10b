import polars as pl
import pytest

from structured_topics.evaluation.agreement import agreement


def test_unassigned_senses_are_no_topic_in_the_adjusted_rand_index():
    strays = pl.Series([0, 0, -1, -1])
    assert agreement(strays, pl.Series([0, 0, 1, 2]))["adjusted_rand"] == 1
    # One pair is in both, one and two are in either, and 1 × 2 / 6 would be in both by chance.
    expected = (1 - 1 / 3) / (3 / 2 - 1 / 3)
    assert agreement(strays, pl.Series([0, 0, 1, 1]))["adjusted_rand"] == pytest.approx(expected)


def test_a_topic_recurs_with_more_than_half_of_the_joint_senses():
    first = pl.Series([0, 0, 0, 1, 1, -1, -1])
    second = pl.Series([5, 5, -1, 6, 7, -1, -1])
    assert agreement(first, second)["recurring_topics"] == 2 / 5


def test_no_senses_leave_agreement_undefined():
    nothing = pl.Series([], dtype=pl.Int64)
    assert set(agreement(nothing, nothing).values()) == {None}
