"""Graph learning, metrics, decoding and ranking."""

import numpy as np

from harness.paddle_case import PaddleCase, paddle
from harness.registry import generator


@generator("send_u_recv", "send_ue_recv", "send_uv")
def messages(g: PaddleCase, op: str) -> object:
    nodes, edges, features = g.dim(), g.dim(), g.shape(0, 2)
    x = g.input([nodes, *features])
    column = [1] * g.integer(0, 1)
    ends = [g.input([edges, *column], "int64", high=1) for _ in range(2)]
    reduction, rows = g.choice("SUM", "MEAN", "MAX"), [g.choice(0, 7)]
    if op == "send_u_recv":
        return g.call(op, x, *ends, reduction, rows)
    if op == "send_ue_recv":
        return g.call(op, x, g.input([edges, *g.broadcasts_to(features)]), *ends, "ADD", reduction, rows)
    return g.call(op, x, g.input([nodes, *g.broadcasts_to(features)]), *ends, "MUL")


@generator("segment_pool")
def segment_pool(g: PaddleCase, op: str) -> object:
    shape = g.shape(1, 3)
    ids = g.input([shape[0]], "int64", data=lambda sizes: np.arange(sizes[0]) // 2)
    return g.call(op, g.input(shape), ids, g.choice("SUM", "MEAN", "MIN"))


@generator("graph_khop_sampler", "graph_sample_neighbors")
def samplers(g: PaddleCase, op: str) -> object:
    graph = g.constant([1, 2, 0, 2, 0, 1]), g.constant([0, 2, 4, 6])
    nodes = g.input([g.dim(1, 3)], "int64", data=lambda sizes: np.arange(sizes[0]) % 3)
    edge_ids = g.constant(list(range(6)))
    if op == "graph_khop_sampler":
        return g.call(op, *graph, nodes, edge_ids, g.integers(2, 1, 2), True)
    return g.call(op, *graph, nodes, edge_ids, None, g.choice(-1, 1, 3), True, False)


@generator("accuracy", "auc")
def metrics(g: PaddleCase, op: str) -> object:
    rows, columns = g.dim(), g.dim(1, 2)
    labels = g.input([rows, g.size(1, 1)], "int64")
    if op == "accuracy":
        return g.call(op, g.input([rows, columns]), g.input([rows, columns], "int64"), labels)
    steps = g.integer(0, 2)
    counts = [paddle.zeros([(steps + 1) * 8 + 1] if steps else [1, 8], "int64") for _ in range(2)]
    return g.call(op, g.input([rows, columns]), labels, *counts, None, "ROC", 7, steps)


@generator("crf_decoding", "viterbi_decode")
def decoders(g: PaddleCase, op: str) -> object:
    batch, steps, tags = g.dim(), g.dim(), g.integer(3, 5)
    scores, lengths = g.input([batch, steps, tags]), g.input([batch], "int64", low=1)
    if op == "viterbi_decode":
        return g.call(op, scores, g.input([tags, tags]), lengths, g.flag())
    labels = g.input([batch, steps], "int64") if g.flag() else None
    return g.call(op, scores, g.input([tags + 2, tags]), labels, lengths)


@generator("sequence_mask")
def sequence_mask(g: PaddleCase, _op: str) -> object:
    lengths = g.input(g.shape(1, 2), "int64", low=1, high=5)
    return paddle.nn.functional.sequence_mask(lengths, g.maybe(g.integer(1, 6)), g.choice("int64", "float32"))


@generator("tdm_child")
def tdm_child(g: PaddleCase, op: str) -> object:
    nodes = g.input(g.shape(1, 2), "int32", high=1)
    return g.call(op, nodes, g.input([g.dim(), g.size(5, 6)], "int32"), 2, g.choice(paddle.int32, paddle.int64))


@generator("tdm_sampler")
def tdm_sampler(g: PaddleCase, op: str) -> object:
    travel, layers = g.constant([[1, 3], [2, 5]], "int32"), g.constant([[1], [2], [3], [4], [5], [6]], "int32")
    nodes = g.input([g.dim(), 1], "int32")
    return g.call(op, nodes, travel, layers, g.flag(), [1, g.integer(0, 2)], [0, 2, 6], 0, g.choice(2, 3))


@generator("shuffle_batch")
def shuffle_batch(g: PaddleCase, op: str) -> object:
    return g.call(op, g.input(g.shape(1, 3)), g.constant([1]), 0)
