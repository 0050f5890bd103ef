"""ONNX Runtime's fused ops for gated delta networks, several residual streams and grouped experts."""

import numpy as np

from harness.case import Array, Dim, Shape
from harness.onnx_case import OnnxCase
from harness.registry import generator

MS = "com.microsoft."


def optional(g: OnnxCase, shape: list[Dim], dtype: str = "float32") -> str | None:
    return g.input(shape, dtype) if g.flag() else None


def boundaries(g: OnnxCase, batch: Dim, tokens: str) -> str:
    """Every sequence but the last has one token."""

    def starts(shape: Shape) -> Array:
        return np.arange(shape[0])

    total = g.node("Cast", g.node("Shape", tokens, end=1), to=6)
    return g.node("Concat", g.input([batch], "int32", data=starts), total, axis=0)


@generator(MS + "GatedDeltaNet")
def gated_delta_net(g: OnnxCase, op: str) -> None:
    batch, length, key_heads, key_size, value_size = g.dims(5, 1, 4)
    heads, layout = key_heads * g.integer(1, 2), g.choice("batched", "uniform", "ragged")
    tokens = [batch, length] if layout == "batched" else [batch * length]
    if g.flag():
        qkv = [
            g.input([*tokens, *head]) for head in ([key_heads, key_size], [key_heads, key_size], [heads, value_size])
        ]
    else:
        qkv = [g.input([*tokens, 2 * key_heads * key_size + heads * value_size]), None, None]
    starts = boundaries(g, batch, qkv[0]) if layout == "ragged" else None
    gates = g.input([*tokens, heads, *g.choice([], [key_size])]), g.input([*tokens, heads])
    state, capacity = g.input([batch, heads, value_size, key_size]), g.integer(0, 2)
    counts = g.input([batch], "int32") if capacity else None
    g.multi(3 if capacity else 2, op, *qkv, starts, *gates, state, None, None, counts, state_update_capacity=capacity)


@generator(MS + "VarlenCausalConvWithState")
def varlen_causal_conv(g: OnnxCase, op: str) -> None:
    batch, channels, kernel, more = g.dims(4)
    x, dilation, capacity = g.input([batch + more, channels]), g.integer(1, 2), g.integer(0, 2)
    operands = [x, g.input([channels, g.dim(1, 1), kernel]), boundaries(g, batch, x), optional(g, [channels])]
    operands += [g.input([batch, channels, (kernel - 1) * dilation]), g.input([batch], "int32") if capacity else None]
    g.multi(3 if capacity else 2, op, *operands, dilation=dilation, state_update_capacity=capacity)


@generator(MS + "LinearAttentionGate")
def linear_attention_gate(g: OnnxCase, op: str) -> None:
    shape = g.shape(1, 3)
    a, bias, scale, b = g.input(shape), g.input(shape[-1:]), g.input(shape[-1:]), optional(g, shape)
    g.multi(2 if b else 1, op, a, bias, scale, b)


@generator(MS + "GatedRMSNorm")
def gated_rms_norm(g: OnnxCase, op: str) -> None:
    group = g.dim()
    shape = [*g.shape(0, 2), group * g.dim()]
    g.node(op, g.input(shape), g.input([group]), g.input(shape))


@generator(MS + "HyperConnectionPreMix", MS + "HyperConnectionPostMix", MS + "BranchwiseRMSNorm")
def hyper_connection(g: OnnxCase, op: str) -> None:
    lead, width, flat = g.shape(0, 2), g.dim(), g.flag()
    count = g.integer(1, 3) if flat else g.dim()
    x = g.input([*lead, count * width] if flat else [*lead, count, width])
    if "Norm" in op:
        operands = [optional(g, g.choice([width], [count, width], [count * width]))]
    else:
        operands = [g.input([*lead, *g.choice([count], [count, 1], [count, width], [count * width])])]
    if "Post" in op:
        operands = [g.input([*lead, width]), *operands, optional(g, [*lead, count, count])]
    g.node(op, x, *operands, num_branches=count if flat else None)


@generator(MS + "EngramGate")
def engram_gate(g: OnnxCase, op: str) -> None:
    key = g.dims(4)
    scales = [g.input(key[2:]) for _ in range(g.integer(2, 3))]
    g.multi(len(scales) - 1, op, g.input(key), g.input(key), g.input([*key[:2], key[3]]), *scales)


@generator(MS + "NGramHashMapping", MS + "VarlenNGramHashMapping")
def ngram_hash_mapping(g: OnnxCase, op: str) -> None:
    batch, length, order, heads, packed = g.dim(), g.dim(), g.integer(2, 4), g.integer(1, 2), "Varlen" in op
    tokens, hashes = [batch + length] if packed else [batch, length], g.dim(heads, heads) * (order - 1)
    ids = g.input(tokens, "int64")
    operands = [ids, g.input([g.dim(order, order + 1)], "int64"), g.input([hashes], "int64", low=5)]
    operands += [boundaries(g, batch, ids)] if packed else []
    operands += [optional(g, [batch, g.dim(order - 1, order - 1)], "int64"), optional(g, [hashes], "int64"), None]
    operands.append(optional(g, tokens, "int32"))
    g.multi(3 if packed and operands[-1] else 2, op, *operands, max_ngram_size=order, n_head_per_ngram=heads, pad_id=0)


@generator(MS + "MoEGroupRouter")
def group_router(g: OnnxCase, op: str) -> None:
    groups, width = g.integer(1, 3), g.dim()
    experts = g.dim(1, 4) * groups
    weight = optional(g, [experts, width])
    x = g.input([g.dim(), width] if weight else [*g.shape(1, 2), experts])
    choice = {"top_k": g.integer(1, 3), "topk_group": g.integer(1, groups), "group_topk": g.integer(1, 2)}
    g.node(op, x, g.input([experts]), weight, n_group=groups, **choice)
