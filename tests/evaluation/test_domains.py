import numpy as np
import polars as pl
import pytest
from sklearn.metrics.pairwise import cosine_similarity

from structured_topics.bundle import bundled
from structured_topics.evaluation.domains import best_domains
from structured_topics.lexicon.domains import read_domains


def members(*topics):
    rows = [(topic, word) for topic, words in enumerate(topics) for word in words.split()]
    return pl.DataFrame(rows, {"topic": pl.Int64, "word": pl.String}, orient="row")


def lexicon(*rows):
    return pl.DataFrame(list(rows), ["word", "domain", "weight"], orient="row")


@pytest.fixture(scope="module")
def embedded():
    return read_domains(bundled("resources/domains.tsv.xz"))


def test_cosines_are_those_of_scikit_learn():
    chance = np.random.default_rng(0)
    topics = chance.random((30, 80)) < 0.2
    domains = chance.random((6, 80)) * (chance.random((6, 80)) < 0.4)
    found = best_domains(
        members(*(" ".join(f"w{word}" for word in np.flatnonzero(topic)) for topic in topics)),
        lexicon(*((f"w{word}", str(domain), domains[domain, word]) for domain, word in np.argwhere(domains))),
    )
    expected = cosine_similarity(topics, domains)
    named = found.drop_nulls("domain")
    assert len(named) >= 10
    assert named["domain"].cast(int).to_list() == expected.argmax(axis=1)[named["topic"]].tolist()
    assert found["domain_cosine"].to_list() == pytest.approx(expected.max(axis=1))


def test_case_ties_and_no_overlap():
    words = lexicon(
        *((word, domain, 1.0) for word in ("jazz", "jig", "rag", "reel") for domain in ("Music", "Dance"))
    )
    found = best_domains(members("Jazz jazz JAZZ jig rag reel", "qqq"), words)
    assert found.rows() == [(0, "Dance", 1), (1, None, 0)]
    assert best_domains(members(), words).columns == ["topic", "domain", "domain_cosine"]


def test_a_word_or_two_give_a_cosine_but_no_domain():
    words = lexicon(*((word, "Music", 1.0) for word in ("oboe", "harp", "lute", "tuba")))
    found = best_domains(members("oboe harp x y", "oboe harp lute x"), words)
    assert found.rows() == [(0, None, 0.5), (1, "Music", 0.75)]


def test_the_embedded_lexicon_maps_the_topics_of_table_12_2(embedded):
    topics = members(
        "mousse biscuit potato cheese pasta sauce waffle sausage dish noodle steak crust fruit fries toast",
        "voting Votes ballot bloc counting front-runner Santorum Electoral sweepstakes hustings senate",
        "poodle terrier retriever labrador shepherd aquarium bacterium fungus moth flea cockroach "
        "iceberg spider deer organism cricket moose raccoon worm elk rabbit coyote parasite",
    )
    assert embedded["domain"].n_unique() == 34
    assert best_domains(topics, embedded)["domain"].to_list() == [
        "Food and drink",
        "Politics and government",
        "Animals",
    ]


def test_words_of_a_babelnet_domain_map_to_it_four_times_in_five(data, embedded):
    sample = read_domains(data / "domains" / "babeldomains-part.tsv")
    drawn = sample.filter(pl.int_range(pl.len()).shuffle(seed=0).over("domain") < 20)
    topics = drawn.with_columns(topic=pl.col("domain").rank("dense"))
    assert (best_domains(topics, embedded)["domain"] == topics["domain"].unique().sort()).sum() >= 0.8 * 34
