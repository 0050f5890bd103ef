"""Searches over stand-ins for GPT-2 and Whisper, whose results are zeros of the right shapes, and their helpers."""

import numpy as np
from onnx import GraphProto, parser

from harness.onnx_case import OnnxCase
from harness.registry import generator

MS = "com.microsoft."
VOCABULARY = 16
TOKENS = {"eos_token_id": 15, "pad_token_id": 15}


def zeros(name: str, *parts: str) -> str:
    return f"{name}_shape = Concat <axis = 0> ({', '.join(parts)}) {name} = ConstantOfShape ({name}_shape)"


def subgraph(inputs: str, outputs: str, *nodes: str) -> GraphProto:
    sizes = "batch = Shape <end = 1> (ids) length = Shape <start = 1> (ids)"
    constants = f"int64[1] one = {{1}}, int64[1] two = {{2}}, int64[1] words = {{{VOCABULARY}}}"
    text = f"body ({inputs}) => (float[B, S, {VOCABULARY}] logits, {outputs}) <{constants}> {{ {sizes} "
    return parser.parse_graph(text + " ".join([zeros("logits", "batch", "length", "words"), *nodes]) + "}")


def gpt2() -> GraphProto:
    graph = subgraph(
        "int32[B, S] input_ids, int32[B, S] position_ids, int32[B, T] attention_mask, float[2, B, 1, P, 2] past_0",
        "float[2, B, 1, T, 2] present_0",
        "total = Shape <start = 1> (attention_mask)",
        zeros("present_0", "two", "batch", "one", "total", "two"),
    )
    return reading_ids_from(graph, "input_ids")


def reading_ids_from(graph: GraphProto, name: str) -> GraphProto:
    for node in graph.node:
        node.input[:] = [name if operand == "ids" else operand for operand in node.input]
    return graph


def whisper() -> dict[str, GraphProto]:
    def caches(tense: str, *kinds: str) -> list[str]:
        return [f"{tense}_{part}_{kind}_0" for kind in kinds for part in ("key", "value")]

    def declared(names: list[str]) -> str:
        return ", ".join(f"float[B, 1, ?, 2] {name}" for name in names)

    encoder = subgraph(
        "float[B, F, T] encoder_input_ids, int32[B, S] decoder_input_ids",
        "float[B, 1, 2] encoder_hidden_states, " + declared(caches("present", "self", "cross")),
        zeros("encoder_hidden_states", "batch", "one", "two"),
        *(zeros(name, "batch", "one", "length", "two") for name in caches("present", "self", "cross")),
    )
    decoder = subgraph(
        "int32[B, S] input_ids, " + declared(caches("past", "self", "cross")),
        declared(caches("present", "self")),
        *(zeros(name, "batch", "one", "length", "two") for name in caches("present", "self")),
    )
    return {
        "encoder": reading_ids_from(encoder, "decoder_input_ids"),
        "decoder": reading_ids_from(decoder, "input_ids"),
    }


def number(value: int) -> object:
    return np.array([value], "int32")


@generator(MS + "GreedySearch", MS + "Sampling")
def greedy_search(g: OnnxCase, op: str) -> None:
    g.node(op, g.input(g.dims(2), "int32"), number(g.integer(5, 9)), decoder=gpt2(), **TOKENS)


@generator(MS + "BeamSearch", MS + "WhisperBeamSearch")
def beam_search(g: OnnxCase, op: str) -> None:
    beams = g.integer(1, 3)
    operands = number(g.integer(5, 9)), number(1), number(beams), number(g.integer(1, beams)), [1.0], [1.0]
    if "Whisper" in op or g.flag(0.25):
        g.multi(3, op, g.input(g.dims(3)), *operands, model_type=2, decoder_start_token_id=1, **whisper(), **TOKENS)
    else:
        g.multi(3, op, g.input(g.dims(2), "int32"), *operands, decoder=gpt2(), vocab_size=g.maybe(VOCABULARY), **TOKENS)


@generator(MS + "NGramRepeatBlock")
def ngram_repeat_block(g: OnnxCase, op: str) -> None:
    batch = g.dim()
    g.node(op, g.input([batch, g.dim()], "int64"), g.input([batch, g.dim(2, 6)]), ngram_size=g.integer(1, 3))


@generator(MS + "BifurcationDetector")
def bifurcation_detector(g: OnnxCase, op: str) -> None:
    source, match = g.dim(2, 6), g.integer(0, 2)
    tokens = g.input([source], "int64"), g.input([g.dim()], "int64")
    g.multi(2, op, *tokens, g.choice(match, [match]), g.input([source + (1 - match)], "int64") if g.flag() else None)


@generator(MS + "DynamicTimeWarping")
def dynamic_time_warping(g: OnnxCase, op: str) -> None:
    g.node(op, g.input(g.choice([], [g.dim(1, 1)]) + g.dims(2)))
