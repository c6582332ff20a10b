from itertools import combinations

import numpy as np
import pytest
import scipy.sparse

from structured_topics.documents.moves import best_fits, topic_sums
from structured_topics.documents.topic_merging import SLACK, membership, merge_order


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def documents(rng):
    return scipy.sparse.csr_array(rng.random((60, 40), np.float32) * (rng.random((60, 40)) < 0.2))


@pytest.fixture
def labels(rng):
    return rng.choice([0, 1, 3, 4], 60).astype(np.int32)


def test_sums_are_scipys_and_each_entry_knows_its_own(documents, labels):
    sums, places = topic_sums(documents, labels)
    expected, entries = (membership(labels) @ documents).toarray(), documents.tocoo()
    np.testing.assert_allclose(sums.toarray(), expected, rtol=1e-6)
    np.testing.assert_allclose(sums.data[places], expected[labels[entries.row], entries.col], rtol=1e-6)


def test_a_document_has_its_own_fit_with_its_present_topic(documents, labels, rng):
    profiles, own, general = (rng.random(shape, np.float32) for shape in [(40, 5), 60, (60, 5)])
    fits = documents @ profiles
    fits[np.arange(60), labels] = 3 * own
    assert (best_fits(documents, profiles, labels, 3 * own, general) == (fits + general).argmax(axis=1)).all()


def test_each_merge_loses_the_least_association(rng):
    links = rng.random((12, 12)) ** 4
    links += links.T
    groups, slack = {topic: [topic] for topic in range(12)}, SLACK * links.sum() / 12

    def association(group):
        return links[np.ix_(group, group)].sum() / (links[group].sum() + slack)

    def loss(pair):
        one, other = map(groups.get, pair)
        return association(one) + association(other) - association(one + other)

    for host, guest in merge_order(links).tolist():
        assert (host, guest) == min(combinations(groups, 2), key=loss)
        groups[host] += groups.pop(guest)
    assert len(groups) == 1
