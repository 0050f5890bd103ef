"""The ops with stock rules that run on a CPU: those of onnxruntime-extensions, and MMDeploy's for ONNX Runtime."""

import io
import json
import wave
from collections.abc import Sequence
from functools import cache

import numpy as np
import sentencepiece
from PIL import Image

from harness.case import Dim
from harness.registry import generator
from harness.stock_case import StockCase

CONTRIB, EXTENSIONS = "ai.onnx.contrib.", "com.microsoft.extensions."
SENTENCES = ["a b c a b c a b", "the cab", "", "b"]
LETTERS = "abcthe"
WORD_PIECES = "\n".join(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *LETTERS])
BYTE_PAIRS = [*LETTERS, "Ġ", "▁", "ab", "<|endoftext|>", "<|startoftext|>", "<s>", "</s>", "<pad>", "<unk>"]


def texts(g: StockCase, shape: Sequence[Dim]) -> str:
    return str(g.input(shape, "str", data=lambda sizes: np.resize(SENTENCES, sizes)))


def text(g: StockCase, contents: str) -> str:
    return g.constant(np.array([contents], object))


def tokenizer(g: StockCase, op: str) -> str:
    return g.choice(CONTRIB, EXTENSIONS) + op


@cache
def sentence_pieces() -> bytes:
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(SENTENCES), model_writer=model, vocab_size=10, hard_vocab_limit=False, minloglevel=2
    )
    return model.getvalue()


@generator("GPT2Tokenizer", "CLIPTokenizer", "RobertaTokenizer", "SpmTokenizer")
def byte_pairs(g: StockCase, op: str) -> None:
    vocabulary = json.dumps({token: index for index, token in enumerate(BYTE_PAIRS)})
    padded = g.choice(None, -1, 40)
    x = texts(g, g.shape(0, 2))
    g.multi(g.integer(1, 3), tokenizer(g, op), x, vocab=vocabulary, merges="#version\na b", padding_length=padded)


@generator("BpeDecoder")
def byte_pair_decoder(g: StockCase, op: str) -> None:
    ids = g.input(g.shape(1, 3), "int64", high=3)
    byte_of = "\n".join(f"{ord(letter)}\t{ord(letter)}" for letter in LETTERS)
    g.node(tokenizer(g, op), ids, id_vocab="\n".join(LETTERS), byte_decoder=byte_of, all_special_ids="5")


@generator("BertTokenizer", "HfBertTokenizer")
def bert(g: StockCase, op: str) -> None:
    x = texts(g, [g.dim(1 if op == "BertTokenizer" else 2, 2)])
    g.multi(g.integer(3, 4), tokenizer(g, op), x, vocab_file=WORD_PIECES, max_length=g.choice(None, 2, 5))


@generator("BertTokenizerDecoder")
def bert_decoder(g: StockCase, op: str) -> None:
    ids = g.input([*g.dims(g.integer(0, 1), 1, 1), g.dim()], "int64", high=8)
    spans = g.input([g.dim(), g.size(2, 2)], "int64", high=1)
    g.node(tokenizer(g, op), ids, spans, vocab_file=WORD_PIECES, use_indices=g.maybe(g.integer(0, 1)))


@generator("BasicTokenizer")
def basic(g: StockCase, op: str) -> None:
    g.node(tokenizer(g, op), texts(g, g.dims(g.integer(0, 2), 1, 1)))


@generator("TrieTokenizer")
def trie(g: StockCase, op: str) -> None:
    vocabulary = "\n".join(f"{index + 1} '{letter}' 1" for index, letter in enumerate(LETTERS + " "))
    g.node(tokenizer(g, op), texts(g, g.shape(0, 2)), vocab=vocabulary)


@generator("SentencepieceTokenizer")
def sentence_piece(g: StockCase, op: str) -> None:
    flags = [[g.flag()] for _ in range(g.integer(3, 4))]
    g.multi(g.integer(2, 3), tokenizer(g, op), texts(g, g.shape(0, 2)), [0], [0.0], *flags, model=sentence_pieces())


@generator("SentencepieceDecoder")
def sentence_piece_decoder(g: StockCase, op: str) -> None:
    ids = g.input([*g.dims(g.integer(0, 1), 1, 1), g.dim()], "int64", high=6)
    g.node(tokenizer(g, op), ids, g.maybe([False]), model=sentence_pieces())


@generator("StringLower", "StringUpper", "StringStrip", "StringLength", "StringMapping")
def each_string(g: StockCase, op: str) -> None:
    g.node(CONTRIB + op, texts(g, g.shape(0, 3)), map="b\tc" if op == "StringMapping" else None)


@generator("StringToHashBucket", "StringToHashBucketFast")
def hashes(g: StockCase, op: str) -> None:
    g.node(CONTRIB + op, texts(g, g.shape(0, 3)), [7])


@generator("StringConcat", "MaskedFill")
def string_pairs(g: StockCase, op: str) -> None:
    shape = g.shape(0, 1 if op == "MaskedFill" else 3)
    g.node(CONTRIB + op, texts(g, shape), g.input(shape, "bool") if op == "MaskedFill" else texts(g, shape))


@generator("StringRegexReplace", "StringECMARegexReplace")
def replace(g: StockCase, op: str) -> None:
    g.node(CONTRIB + op, texts(g, g.shape(0, 3)), texts(g, [g.size(1, 1)]), texts(g, [g.size(1, 1)]))


@generator("StringSplit")
def split(g: StockCase, op: str) -> None:
    g.multi(3, CONTRIB + op, texts(g, [g.dim()]), texts(g, [g.size(1, 1)]), [g.flag()])


@generator("StringRegexSplitWithOffsets")
def regex_split(g: StockCase, op: str) -> None:
    g.multi(4, CONTRIB + op, texts(g, [g.dim()]), text(g, " "), texts(g, [g.size(1, 1)]))


@generator("StringJoin")
def join(g: StockCase, op: str) -> None:
    shape = g.shape(0, 3)
    g.node(CONTRIB + op, texts(g, shape), text(g, "-"), [g.integer(0, max(len(shape) - 1, 0))])


@generator("DecodeImage")
def decode_image(g: StockCase, op: str) -> None:
    file = io.BytesIO()
    colours, kind = g.choice(
        *((each, "PNG") for each in ("L", "RGB", "RGBA")), *((each, "JPEG") for each in ("L", "RGB", "CMYK"))
    )
    Image.new(colours, (g.integer(1, 9), g.integer(1, 9))).save(file, kind)
    # Release 0.15 writes past its buffer as it turns a grey JPEG into BGR, which is its default.
    g.node(EXTENSIONS + op, np.frombuffer(file.getvalue(), np.uint8), color_space="rgb")


@generator("EncodeImage")
def encode_image(g: StockCase, op: str) -> None:
    # The height and width are fixed, since the kernel can hang on an empty image.
    g.node(EXTENSIONS + op, g.input([*g.integers(2, 1, 6), g.size(3, 3)], "uint8"), format=g.choice("png", "jpg"))


@generator("DrawBoundingBoxes")
def draw_boxes(g: StockCase, op: str) -> None:
    g.node(EXTENSIONS + op, g.input([*g.dims(2), g.size(3, 3)], "uint8"), g.input([g.dim(), g.size(6, 6)]))


@generator("AudioDecoder")
def decode_audio(g: StockCase, op: str) -> None:
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 2, 16000, 0, "NONE", ""))
        sound.writeframes(bytes(2 * g.integer(1, 99)))
    g.node(CONTRIB + op, np.frombuffer(file.getvalue(), np.uint8).reshape(g.choice((-1,), (1, -1))))


@generator("StftNorm")
def spectrogram(g: StockCase, op: str) -> None:
    points = g.choice(8, 10, 16)
    signal, window = g.input([g.size(1, 1), g.size(16, 60)]), np.ones(points - g.choice(0, 2), np.float32)
    g.node(CONTRIB + op, signal, points, g.integer(1, 6), window, points, onesided=g.maybe(g.integer(0, 1)))


@generator("grid_sampler")
def grid_sampler(g: StockCase, op: str) -> None:
    batch = g.dim()
    x, grid = g.input([batch, *g.dims(3)]), g.input([batch, *g.dims(2), 2])
    g.node("mmdeploy." + op, x, grid, align_corners=0, interpolation_mode=0, padding_mode=0)


@generator("NMSRotated", "NMSMatch")
def suppression(g: StockCase, op: str) -> None:
    batch, count = g.dims(2)
    boxes, scores = g.input([batch, count, 5 if op == "NMSRotated" else 4]), g.input([batch, g.dim(), count])
    if op == "NMSRotated":
        g.node("mmdeploy." + op, boxes, scores, iou_threshold=0.5, score_threshold=0.0)
    else:
        g.node("mmdeploy." + op, boxes, scores, [-1.0], [0.0])


@generator("MMCVRoIAlignRotated")
def rotated_regions(g: StockCase, op: str) -> None:
    sizes = {"output_height": g.integer(1, 4), "output_width": g.integer(1, 4)}
    x, regions = g.input(g.dims(4)), g.input([g.dim(), 6])
    g.node("mmdeploy." + op, x, regions, **sizes, spatial_scale=1.0, sampling_ratio=1, aligned=1, clockwise=0)


@generator("MMCVModulatedDeformConv2d")
def deformable(g: StockCase, op: str) -> None:
    batch, groups, deform_groups = g.dim(), g.integer(1, 2), g.integer(1, 2)
    image, kernel = g.dims(2, 5, 12), g.integers(2, 1, 3)
    stride, padding, dilation = g.integers(2, 1, 3), g.integers(2, 0, 2), g.integers(2, 1, 2)
    result = [(image[i] + (2 * padding[i] - dilation[i] * (kernel[i] - 1) - 1)) // stride[i] + 1 for i in (0, 1)]
    taps = deform_groups * kernel[0] * kernel[1]
    g.node(
        g.choice("mmdeploy.", "mmcv.") + op,
        g.input([batch, 2 * groups, *image]),
        g.input([batch, 2 * taps, *result]),
        g.input([batch, taps, *result]),
        np.ones((3 * groups, 2, *kernel), np.float32),
        g.maybe(np.ones(3 * groups, np.float32)),
        stride=stride,
        padding=padding,
        dilation=dilation,
        groups=groups,
        deform_groups=deform_groups,
    )
