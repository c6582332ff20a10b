import numpy as np
import pandas as pd
import pytest

import structured_topics as st

SUBJECTS = {
    "rivers": "river water fish boat stream shore flood mud bridge canoe reed otter trout current bank",
    "money": "loan credit interest deposit account cash mortgage debt lender tax fund bond fee bank",
    "music": "violin guitar concert song melody orchestra piano singer drum choir opera band flute",
    "cooking": "oven flour butter recipe sugar onion soup garlic bread sauce pepper dough salad cheese pan",
}
GLUE = ["the", "of the", "and", "with a", "in the", "for"]


def write_texts(subjects, glue, each, seed=0):
    """Documents of ten words from one subject, and one stray word from another."""
    random, rows = np.random.default_rng(seed), []
    everything = " ".join(subjects.values()).split()
    for subject, words in subjects.items():
        for _ in range(each):
            drawn = [*random.choice(words.split(), 10), random.choice(everything)]
            rows.append((subject, " ".join(f"{random.choice(glue)} {word}" for word in drawn) + "."))
    return pd.DataFrame(rows, columns=["subject", "text"])


@pytest.fixture(scope="session")
def writer():
    return write_texts


@pytest.fixture(scope="session")
def collection():
    frame = write_texts(SUBJECTS, GLUE, 60)
    return frame.assign(date=pd.date_range("2020-01-01", periods=len(frame)).strftime("%Y-%m-%d"))


@pytest.fixture(scope="session")
def unseen():
    return write_texts(SUBJECTS, GLUE, 5, seed=1)


@pytest.fixture(scope="session")
def model(collection):
    return st.fit(collection, topics=4)


@pytest.fixture(scope="session")
def topic_of(model):
    """The topic of each subject."""
    return model.documents.groupby("subject")["topic"].first().to_dict()
