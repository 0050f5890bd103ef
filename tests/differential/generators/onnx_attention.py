"""Attention, and the other fused ops of transformers."""

import numpy as np

from harness.case import Dim
from harness.onnx_case import OnnxCase, dtype_number
from harness.registry import generator


def near(g: OnnxCase, size: int) -> Dim:
    """This size, except in the runs that change one axis."""
    return g.dim(size, size)


def optional(g: OnnxCase, shape: list[Dim], dtype: str = "float32") -> str | None:
    return g.input(shape, dtype) if g.flag() else None


def score_bias(g: OnnxCase, batch: Dim, heads: int, length: Dim, total: Dim) -> str | None:
    return optional(g, [g.choice(1, batch), g.choice(1, near(g, heads)), length, total])


@generator("Attention")
def attention(g: OnnxCase, op: str) -> None:
    g.opset = g.choice(23, 24)
    batch, length, keys, past, size, value_size = g.dims(6)
    key_heads, merged, cached = g.integer(1, 2), g.flag(), g.flag()
    heads = key_heads * g.integer(1, 2)
    qkv = [
        g.input([batch, steps, count * width] if merged else [batch, near(g, count), steps, width])
        for count, steps, width in ((heads, length, size), (key_heads, keys, size), (key_heads, keys, value_size))
    ]
    mask = optional(g, [*g.broadcasts_to([batch, near(g, heads)]), length, keys + past if cached else keys], "bool")
    caches = [g.input([batch, near(g, key_heads), past, width]) for width in (size, value_size) if cached]
    counts = {"q_num_heads": heads, "kv_num_heads": key_heads} if merged else {}
    g.multi(g.choice(3, 4) if cached else 1, op, *qkv, mask, *caches, **counts)


@generator("LinearAttention", "com.microsoft.LinearAttention")
def linear_attention(g: OnnxCase, op: str) -> None:
    g.opset = 27
    batch, length, size, value_size = g.dims(4)
    key_heads, rule = g.integer(1, 3), g.choice("linear", "gated", "delta", "gated_delta")
    heads = key_heads * g.integer(1, 2)
    key_size = size if g.flag(0.75) else 1
    widths = (heads * size, key_heads * key_size, key_heads * value_size)
    qkv = [g.input([batch, length, width]) for width in widths]
    past = optional(g, [batch, key_heads, g.choice(size, key_size), value_size])
    decay = g.input([batch, length, key_heads * g.choice(1, size)]) if "gated" in rule else None
    beta = g.input([batch, length, g.choice(1, key_heads)]) if "delta" in rule else None
    g.multi(2, op, *qkv, past, decay, beta, q_num_heads=heads, kv_num_heads=key_heads, update_rule=rule)


@generator("com.microsoft.Attention", "com.microsoft.QAttention")
def fused_attention(g: OnnxCase, op: str) -> None:
    batch, length, features, past = g.dims(4)
    heads, size, cached = g.integer(1, 3), g.integer(1, 3), g.flag()
    quantized = op.endswith("QAttention")
    hidden = [heads * size] * 2 + [heads * (size if cached or quantized else g.integer(1, 3))]
    total, dtype = length + past if cached else length, "uint8" if quantized else "float32"
    projection = [g.input(shape, dtype) for shape in ([batch, length, features], [features, near(g, sum(hidden))])]
    bias = g.input([near(g, sum(hidden))])
    mask = optional(g, g.choice([batch], [2 * batch], [batch, total], [batch, length, total]), "int32")
    cache = g.input([near(g, 2), batch, near(g, heads), past, near(g, size)]) if cached else None
    if quantized:
        g.multi(2, op, *projection, bias, 0.1, 0.1, mask, None, None, cache, num_heads=heads)
    else:
        scores = None if cached else score_bias(g, batch, heads, length, total)
        sizes = g.maybe(hidden) if hidden[0] == hidden[2] else hidden
        g.multi(1 + cached, op, *projection, bias, mask, cache, scores, num_heads=heads, qkv_hidden_sizes=sizes)


@generator("com.microsoft.MultiHeadAttention")
def multi_head_attention(g: OnnxCase, op: str) -> None:
    batch, length, keys, past, size = g.dims(5)
    heads, cached, split = g.integer(1, 3), g.flag(), g.flag(0.25)
    total = keys + past if cached else keys
    key = [batch, near(g, heads), keys, size] if split else [batch, keys, heads * size]
    qkv = [g.input(shape) for shape in ([batch, length, heads * size], key, key)]
    bias = optional(g, [3 * heads * size])
    mask = optional(g, g.choice([batch], [batch, total], [batch, length, total]), "int32")
    caches = [g.input([batch, near(g, heads), past, size]) for _ in range(2 * cached)]
    g.multi(3, op, *qkv, bias, mask, score_bias(g, batch, heads, length, total), *caches, num_heads=heads)


@generator("com.microsoft.DecoderMaskedMultiHeadAttention")
def decoder_masked_attention(g: OnnxCase, op: str) -> None:
    batch, size, capacity, heads = g.dim(), g.dim(), g.dim(3, 6), g.integer(1, 3)
    qkv = [g.input([batch, near(g, 1), heads * size]) for _ in range(3)]
    caches = [g.input([batch, near(g, heads), capacity, size]) for _ in range(2)]
    used = np.array([g.integer(0, 2)], "int32")
    g.multi(3, op, *qkv, None, None, *caches, used, num_heads=heads, past_present_share_buffer=1)


@generator("com.microsoft.GroupQueryAttention")
def group_query_attention(g: OnnxCase, op: str) -> None:
    batch, length, past = g.dim(1, 2), g.dim(1, 2), g.dim()
    key_heads, size, cached = g.integer(1, 2), g.choice(8, 16), g.flag()
    heads = key_heads * g.integer(1, 2)
    widths = [heads * size, key_heads * size, key_heads * size]
    qkv = [g.input([batch, length, near(g, width)]) for width in g.choice(widths, [sum(widths)])] + [None, None]
    caches = [g.input([batch, near(g, key_heads), past, near(g, size)]) if cached else None for _ in range(2)]
    keys = length + past if cached else length
    total = g.node("Cast", g.node("Shape", g.input([keys])), to=dtype_number("int32"))
    last = g.node("Expand", g.node("Sub", total, np.array(1, "int32")), g.node("Shape", g.input([batch])))
    tables = [g.input([g.dim(7, 9), near(g, 8)]) for _ in range(2)] if size == 16 and g.flag() else []
    g.multi(
        3, op, *qkv[:3], *caches, last, total, *tables, num_heads=heads, kv_num_heads=key_heads, do_rotary=bool(tables)
    )


@generator("RotaryEmbedding", "com.microsoft.RotaryEmbedding", "com.microsoft.MRotaryEmbedding")
def rotary_embedding(g: OnnxCase, op: str) -> None:
    g.opset = 23
    batch, length, heads, pairs = g.dim(), g.dim(), g.integer(1, 3), g.integer(3, 4)
    partial, merged = g.flag(), g.flag()
    size = 2 * pairs + (2 if partial else 0)
    x = g.input([batch, length, near(g, heads * size)] if merged else [batch, heads, length, near(g, size)])
    attributes = {"num_heads": heads if merged or partial else None, "rotary_embedding_dim": 2 * pairs * partial}
    per_token = op == "RotaryEmbedding" and g.flag()
    table = [batch, length, near(g, pairs)] if per_token else [g.dim(5, 8), near(g, pairs)]
    cos, sin = g.input(table), g.input(table)
    if op == "RotaryEmbedding":
        g.node(op, x, cos, sin, None if per_token else g.input([batch, length], "int64"), **attributes)
    elif op.endswith("MRotaryEmbedding"):
        positions = g.input([near(g, 3), batch, length], "int64")
        g.node(op, x, positions, cos, sin, mrope_section=[1, 1, pairs - 2], **attributes)
    else:
        g.node(op, x, g.input(g.choice([near(g, 1)], [batch, length]), "int64", high=1), cos, sin, **attributes)


@generator("com.microsoft.EmbedLayerNormalization", "com.microsoft.QEmbedLayerNormalization")
def embed_layer_normalization(g: OnnxCase, op: str) -> None:
    ids, hidden, quantized = g.dims(2), g.integer(1, 4), "QEmbed" in op
    dtype = "uint8" if quantized else "float32"
    tables = [g.input([rows, hidden], dtype) for rows in (2, g.dim(4, 8), 2)]
    norm = [g.input([hidden], dtype) for _ in range(2)]
    operands = [g.input(ids, "int32"), g.input(ids, "int32"), *tables, *norm, optional(g, ids, "int32")]
    if quantized:
        g.multi(2, op, *operands, *[0.1] * 5, *[np.array(0, dtype)] * 5)
    else:
        g.multi(g.integer(2, 3), op, *operands, optional(g, [g.choice(1, ids[0]), ids[1]], "int32"))


@generator("com.microsoft.MoE")
def mixture_of_experts(g: OnnxCase, op: str) -> None:
    batch, length, experts, hidden, inner = g.dims(5)
    x = g.input(g.choice([batch, length, hidden], [batch * length, hidden]))
    weights = g.input([experts, inner, hidden]), None, g.input([experts, hidden, inner])
    g.node(op, x, g.input([batch * length, experts]), *weights, k=1)
