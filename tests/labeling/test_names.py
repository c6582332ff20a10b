import polars as pl
import pytest

from structured_topics.labeling.names import topic_names
from structured_topics.lexicon.wordnet import is_english, senses
from structured_topics.thesaurus.read import read_thesaurus

CLUBS = "Chelsea, Arsenal, Everton, Liverpool, Tottenham, Fulham, Sunderland, Wigan, Leeds, Watford"


def members(*topics):
    rows = [(topic, word) for topic, words in enumerate(topics) for word in words.split(", ")]
    return pl.DataFrame(rows, {"topic": pl.Int64, "word": pl.String}, orient="row")


def pairs(**hyponyms):
    rows = [(word, hypernym, 2) for hypernym, words in hyponyms.items() for word in words.split(", ")]
    return pl.DataFrame(rows, ["hyponym", "hypernym", "count"], orient="row")


def name(words, isa=None, **options):
    return topic_names(members(words), isa, **options)["name"].item()


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("bass, horn, organ, guitar, drum, violin", "musical instrument"),
        ("bass, pike, perch, carp, trout, shark", "fish"),
        ("Paris, Lyon, Marseille, Nice, Bordeaux, Lille", "city"),
        ("Beethoven, Handel, Mozart, Haydn, Brahms", "composer"),
        ("Jeff, Jerry, Gary, Kevin, Linda, Sue", "first name"),
        ("Miller, Anderson, Taylor, Moore, Evans, Walker, Harris, Clark", "surname"),
        ("jeff, jerry, gary, kevin, linda, sue", "first name"),
        ("rose, daisy, violet, petunia, orchid, peony, aster", "flower"),
        ("Tufts University, Rice University, University of Leeds, University of Oslo", "university"),
        ("monsoon climate, desert climate, oceanic climate, humid climate", "climate"),
        ("Jeff Bridges, Jimmy Page, Kevin Bacon, Linda Hunt, Gary Hart", "person"),
    ],
)
def test_the_senses_of_a_topics_words_are_chosen_together(words, expected):
    assert name(words) == expected


@pytest.mark.parametrize(
    "words",
    [CLUBS, "appendix, concourse, giraffe, envy, Tuesday, copper", "oboe, flute, Drogba", "qqq, żżż", "oboe"],
)
def test_without_a_hypernym_that_covers_them_the_first_three_words_are_the_name(words):
    assert topic_names(members(words)).row(0) == (0, ", ".join(words.split(", ")[:3]), "words")


def test_isa_pairs_name_what_wordnet_lacks():
    isa = pairs(club="Chelsea, Arsenal, Everton, Liverpool, Fulham", city="Liverpool, Leeds")
    assert topic_names(members(CLUBS), isa).row(0) == (0, "club", "hypernym")


def test_one_frequent_pair_does_not_name_a_topic():
    isa = pl.concat([pairs(band="Metallica, Megadeth, Anthrax, Pantera"), *[pairs(terrorist="Slayer")] * 500])
    assert name("Slayer, Metallica, Megadeth, Anthrax, Pantera, Sepultura", isa) == "band"


@pytest.mark.parametrize("accident", ["son", "bin", "century"])
def test_a_relation_a_particle_or_a_date_is_no_kind(accident):
    words = "Pippin, Fuad, Akbar, Ivar, Orhan"
    assert name(words, pairs(prince=words)) == "prince"
    assert name(words, pairs(**{accident: words})) == "Pippin, Fuad, Akbar"


def test_two_sources_name_together_what_neither_covers():
    words, isa = (
        "Einstein, Planck, Zeilinger, Witten, Smolin, Kaku, Susskind",
        pairs(physicist="Witten, Kaku"),
    )
    assert name(words) == name(words, isa, english=False) == "Einstein, Planck, Zeilinger"
    assert name(words, isa) == "physicist"


def test_the_central_words_decide_and_a_word_counts_once():
    fish, junk = "trout, salmon, cod, herring, tuna, carp, pike, eel, perch", [f"w{n}" for n in range(40)]
    topic = members(", ".join([junk[0], *junk, fish]))
    assert topic_names(topic)["name"].item() == "w0, w1, w2"
    assert topic_names(topic.with_row_index("centrality"))["name"].item() == "fish"


def test_verbs_are_not_looked_up_as_nouns():
    topic = members("bear, wolf, fox, badger, dog")
    assert topic_names(topic.with_columns(pos=pl.lit("NN")))["named_by"].item() == "hypernym"
    assert topic_names(topic.with_columns(pos=pl.lit("VB")))["name"].item() == "bear, wolf, fox"


def test_another_language_is_named_by_its_own_table_alone():
    words = "Tiger, Wolf, Jaguar, Leopard, Puma"
    assert name(words, english=False) == "Tiger, Wolf, Jaguar"
    assert name(words, pairs(Raubtier="Tiger, Wolf, Jaguar, Puma"), english=False) == "Raubtier"


def test_senses_in_no_topic_and_no_senses_at_all():
    unassigned = members("oboe, flute, harp").with_columns(topic=-1)
    assert topic_names(unassigned, pairs(instrument="oboe")).shape == topic_names(members()).shape == (0, 3)


@pytest.mark.parametrize(
    ("words", "english"),
    [
        ("goals, striker, offside, penalty, Drogba, Mourinho, Anelka, Essien, Terry", True),
        ("Hund, Katze, Maus, Wolf, Hand, Regierung, Wahl, Ball, Schule, Wasser", False),
        ("chien, chat, maison, nation, table, eau, gouvernement, école, voiture, livre, fleur", False),
    ],
)
def test_english_words_are_told_from_others(words, english):
    assert is_english(pl.Series(words.split(", "))) is english


def test_a_large_vocabulary_of_mostly_rare_words_is_english_by_its_common_nouns():
    rare = pl.Series([f"rare{number}" for number in range(20_000)])
    assert not is_english(rare)
    assert is_english(pl.concat([rare, senses("n").filter(pl.col("uses") > 10)["lemma"]]))


def test_a_lower_cased_excerpt_that_is_full_of_names_is_english(data):
    assert is_english(read_thesaurus(data / "thesauri" / "ddt-adagram.csv.gz").table["word"])
