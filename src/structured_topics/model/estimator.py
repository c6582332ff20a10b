"""A model of documents as a step of a scikit-learn `Pipeline`."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import scipy.sparse
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from structured_topics.model.fit import fit
from structured_topics.settings import AUTO


class TopicTransformer(TransformerMixin, BaseEstimator):
    """Texts to their shares of topics. The parameters are those of `fit`, and `model_` is its `Model`."""

    def __init__(
        self,
        topics: int | None = None,
        *,
        seed: int = 0,
        language: str | None = AUTO,
        stop_words: Iterable[str] = (),
    ) -> None:
        self.topics = topics
        self.seed = seed
        self.language = language
        self.stop_words = stop_words

    def fit(self, texts: Iterable[str], y: Any = None) -> "TopicTransformer":
        self.model_ = fit(texts, **self.get_params())
        return self

    def transform(self, texts: Iterable[str]) -> scipy.sparse.csr_array:
        check_is_fitted(self)
        return self.model_.transform(texts)

    def fit_transform(self, texts: Iterable[str], y: Any = None) -> scipy.sparse.csr_array:
        texts = list(texts) if iter(texts) is texts else texts  # A generator can be read only once.
        return self.fit(texts).transform(texts)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        names = self.model_.topic_table.select("topic", "name").rows()
        return np.array([f"{topic}: {name}" for topic, name in names], object)
