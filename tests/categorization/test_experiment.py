import math
import subprocess
import sys

import polars as pl
import pytest

from structured_topics.categorization import Categorizer
from structured_topics.errors import InputError
from structured_topics.experiments.categorization import (
    by_class,
    by_method,
    outcomes,
    random_baseline,
    read_labelled,
    read_members,
)

TEXTS = "class\ttext\nmusic\tA violin\nmusic\tTrout, carp, cod and a cello\nmusic\tzzxq\nfish\tA trout\n"
CLASSES = "class\ttopic\nmusic\t0\nfish\t1\n"


def test_table_16_3_gives_the_ndcg_of_table_16_10():
    ranks = [1] * 202 + [2] * 32 + [3] * 9 + [4] * 7 + [None] * 140
    [ndcg] = by_class(pl.DataFrame({"method": "stems", "class": "drugs", "rank": ranks}))["ndcg"]
    assert ndcg == pytest.approx((202 + 32 + 9 / math.log2(3) + 7 / 2) / 390)
    assert round(ndcg, 2) == 0.62


def test_classes_are_averaged_as_in_table_16_10():
    ndcg = [0.62, 0.86, 0.32, 0.29, 0.84, 1.00, 0.95]
    texts = [390, 1079, 217, 458, 208, 576, 502]
    means = by_method(pl.DataFrame({"method": "stems", "texts": texts, "ndcg": ndcg, "first": 0.0}))
    assert means.select(pl.col("ndcg", "ndcg_sd").round(2)).row(0) == (0.70, 0.27)


def test_a_random_order_of_seven_topics():
    assert random_baseline(7).select(pl.col("ndcg", "first").round(2)).row(0) == (0.61, 0.14)


@pytest.mark.parametrize(
    ("texts", "classes", "message"),
    [
        (TEXTS + "birds\tA wren\n", CLASSES, "texts.tsv, line 6: the class 'birds' has no topic"),
        (TEXTS, CLASSES + "birds\t8\n", "classes.tsv, line 4: the topic '8' is not among"),
        (TEXTS, CLASSES + "fish\t0\n", "classes.tsv, line 4: the class 'fish' is listed twice"),
        ("class\ttext\n", CLASSES, "holds no texts"),
    ],
)
def test_labels_that_do_not_fit_are_refused(tmp_path, texts, classes, message):
    (tmp_path / "texts.tsv").write_text(texts)
    (tmp_path / "classes.tsv").write_text(classes)
    with pytest.raises(InputError, match=message):
        read_labelled(tmp_path / "texts.tsv", tmp_path / "classes.tsv", pl.Series([0, 1]))


def test_the_workflow_target_writes_the_tables_for_a_model_folder(tiny_model, tmp_path):
    (tmp_path / "my texts.tsv").write_text(TEXTS)
    (tmp_path / "classes.tsv").write_text(CLASSES)
    config = f"categorization: {{topics: '{tiny_model}', classes: classes.tsv, texts: my texts.tsv}}"
    (tmp_path / "config.yaml").write_text(config)
    run = [sys.executable, "-m", "structured_topics", "run", "categorization", "--cores", "1"]
    subprocess.run(run, cwd=tmp_path, check=True, capture_output=True)
    folder = tmp_path / "results" / "categorization"
    ranks = pl.read_csv(folder / "ranks.tsv", separator="\t").filter(method="stems")
    assert ranks.select("line", "rank", "first_topic").rows() == [
        (2, 1, 0),
        (3, 2, 1),
        (4, None, None),
        (5, 1, 1),
    ]
    table = pl.read_csv(folder / "stems.tsv", separator="\t").select(
        "class", pl.col("ndcg", "first").round(2)
    )
    assert table.rows() == [("fish", 1, 1), ("music", 0.67, 0.33), ("average", 0.83, 0.67)]
    assert "0.833 ± 0.167" in (folder / "methods.md").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def real(data):
    members = read_members(data / "categorization" / "topics.csv")
    files = (data / "categorization" / name for name in ("texts.tsv", "classes.tsv"))
    return members, read_labelled(*files, members["topic"].unique())


def test_the_default_reaches_its_quality_on_real_texts(real):
    [(ndcg, first)] = by_method(by_class(outcomes(*real, ["default"]))).select("ndcg", "first").rows()
    assert ndcg >= 0.95
    assert first >= 0.85


def test_tiny_and_giant_topics_do_not_crowd_out_the_right_one(real, data):
    whole = read_members(data / "published-models" / "CWddt-wiki-n200-380k-v3-closure-f0-e0_0.csv.xz")
    sizes, labelled = whole.group_by("topic").len(), real[1]
    texts = [*labelled["text"], "Marcus is cooking chicken with rice"]
    winners = Categorizer(whole, sizes).rank(texts, top=1).join(sizes, on="topic", maintain_order="left")
    assert (winners["len"] < 20).mean() < 0.02  # Half of the topics are so small.
    assert (winners["len"] > 3000).mean() < 0.08
    assert (winners["topic"][:-1] == labelled["topic"]).mean() > 0.4
    assert winners["topic"][-1] == labelled.filter(pl.col("class") == "food")["topic"][0]
