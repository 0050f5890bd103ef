"""ai.onnx.ml, and the ops on strings."""

from typing import Any

import numpy as np

from harness.case import Dim
from harness.onnx_case import OnnxCase
from harness.registry import generator

ML = "ai.onnx.ml."
FEATURES = 3


def samples(g: OnnxCase, dtype: str = "float32") -> str:
    rows: list[Dim] = g.dims(g.choice(0, 1, 1, 1))
    return str(g.input([*rows, g.size(FEATURES, FEATURES)], dtype))


def words(g: OnnxCase, shape: list[Dim]) -> str:
    return str(g.input(shape, "str", data=lambda sizes: np.resize(["a b", "the", "c d e"], sizes)))


@generator("Binarizer", "Imputer", "Normalizer", "Scaler", "OneHotEncoder", "CategoryMapper", "LabelEncoder")
def encoders(g: OnnxCase, op: str) -> None:
    settings: dict[str, tuple[str, dict[str, Any]]] = {
        "Binarizer": ("float32", {}),
        "Imputer": ("float32", {"imputed_value_floats": [1.0] * g.choice(1, FEATURES)}),
        "Normalizer": ("int64", {"norm": "L1"}),
        "Scaler": ("int64", dict.fromkeys(("scale", "offset"), [1.0] * g.choice(1, FEATURES))),
        "OneHotEncoder": ("int64", {"cats_int64s": [0, 1]}),
        "CategoryMapper": ("int64", {"cats_int64s": [0], "cats_strings": ["a"]}),
        "LabelEncoder": ("int64", {"keys_int64s": [0], "values_floats": [1.0]}),
    }
    dtype, attributes = settings[op]
    g.node(ML + op, g.input([*g.shape(0, 2), g.size(FEATURES, FEATURES)], dtype), **attributes)


@generator("ArrayFeatureExtractor")
def extractor(g: OnnxCase, op: str) -> None:
    g.node(ML + op, g.input(g.shape(1, 3)), g.input(g.shape(0, 2), "int64", high=1))


@generator("FeatureVectorizer")
def vectorizer(g: OnnxCase, op: str) -> None:
    rows = g.dims(g.integer(0, 1))
    g.node(ML + op, g.input([*rows, g.dim()]), g.input([*rows, g.dim()]), inputdimensions=g.integers(2, 1, 4))


@generator("LinearRegressor", "LinearClassifier")
def linear(g: OnnxCase, op: str) -> None:
    lines = g.integer(1, 3)
    weights = {"coefficients": [1.0] * lines * FEATURES, "intercepts": [0.0] * lines}
    if op == "LinearRegressor":
        g.node(ML + op, samples(g), targets=lines, **weights)
    else:
        g.multi(2, ML + op, samples(g), classlabels_ints=list(range(max(lines, 2))), **weights)


@generator("SVMRegressor", "SVMClassifier")
def support_vectors(g: OnnxCase, op: str) -> None:
    kernel = [1.0, 0.0, 1.0]
    if op == "SVMRegressor":
        g.node(ML + op, samples(g), coefficients=[1.0] * FEATURES, rho=[0.0], kernel_params=kernel, n_supports=0)
        return
    classes = g.integer(2, 4)
    pairs = [0.5] * (classes * (classes - 1) // 2)
    probabilities = g.maybe(pairs)
    model: Any = g.choice(
        {"coefficients": [1.0] * classes * FEATURES},
        {
            "coefficients": [1.0] * classes * (classes - 1),
            "support_vectors": [1.0] * classes * FEATURES,
            "vectors_per_class": [1] * classes,
            "prob_a": probabilities,
            "prob_b": probabilities,
        },
    )
    g.multi(
        2, ML + op, samples(g), classlabels_strings=list("abcd"[:classes]), rho=pairs, kernel_params=kernel, **model
    )


@generator("TreeEnsembleRegressor", "TreeEnsembleClassifier")
def trees(g: OnnxCase, op: str) -> None:
    g.ml_opset = 3
    stump = {
        "nodes_treeids": [0, 0, 0],
        "nodes_nodeids": [0, 1, 2],
        "nodes_featureids": [g.integer(0, FEATURES - 1), 7, 7],
        "nodes_modes": ["BRANCH_LT", "LEAF", "LEAF"],
        "nodes_values": [0.5, 0.0, 0.0],
        "nodes_truenodeids": [1, 0, 0],
        "nodes_falsenodeids": [2, 0, 0],
    }
    prefix = "target" if op == "TreeEnsembleRegressor" else "class"
    for name, values in {"treeids": [0, 0], "nodeids": [1, 2], "ids": [0, 0], "weights": [0.2, 0.8]}.items():
        stump[f"{prefix}_{name}"] = values
    if op == "TreeEnsembleRegressor":
        g.node(ML + op, samples(g), n_targets=g.integer(1, 3), **stump)
    else:
        g.multi(2, ML + op, samples(g), classlabels_int64s=list(range(g.integer(2, 3))), **stump)


@generator("StringConcat", "StringSplit", "RegexFullMatch", "StringNormalizer")
def strings(g: OnnxCase, op: str) -> None:
    shape = g.shape(1, 2)
    if op == "StringConcat":
        g.node(op, words(g, shape), words(g, g.broadcasts_to(shape)))
    elif op == "StringSplit":
        g.multi(2, op, words(g, shape), maxsplit=g.maybe(g.integer(0, 2)))
    elif op == "RegexFullMatch":
        g.node(op, words(g, shape), pattern="a.*")
    else:
        rows: list[Dim] = [g.size(1, 1)] * g.integer(0, 1)
        g.node(op, words(g, [*rows, g.dim()]), stopwords=g.maybe(["the"]), is_case_sensitive=1, locale="C")
