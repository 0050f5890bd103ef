"""Single ops of a .pdmodel, by their slots and attributes. They need Paddle 2."""

from collections.abc import Callable
from typing import Any

from generators.paddle_windows import image, layout, padding
from harness.case import Dim, example
from harness.legacy_case import LegacyCase
from harness.paddle_case import paddle
from harness.registry import generator

Arguments = dict[str, Any]
BIG = 2**31 - 1


def scalar(g: LegacyCase, value: int) -> Any:
    return paddle.full([1], value, "int32")


def size(g: LegacyCase, low: int, high: int) -> Any:
    """An int32[1] in [low, high], from the size of a new input."""
    return paddle.shape(g.input([g.size(1, high - low + 1)])) + (low - 1)


def rivals(g: LegacyCase, draw: Callable[[], list[int]], attribute: str, tensor: str, listed: str) -> Arguments:
    """An argument in some of its three forms, each with other numbers, to show which wins."""
    return {
        attribute: draw(),
        tensor or "_": g.constant(draw(), "int32") if tensor and g.flag(0.3) else None,
        listed or "_": [scalar(g, n) for n in draw()] if listed and g.flag(0.3) else None,
    }


def indices(g: LegacyCase, shape: list[Dim]) -> Any:
    return g.input(shape, "int64", high=1)


@generator(*(f"elementwise_{name}" for name in ("add", "mul", "div", "max", "pow", "mod")), "less_than", "equal")
def elementwise(g: LegacyCase, op: str) -> object:
    shape = g.shape(1, 4)
    axis = g.integer(0, len(shape) - 1)
    part = [1 if g.flag(0.2) else dim for dim in shape[axis : g.integer(axis, len(shape))]] + [1] * g.flag(0.2)
    x, y = g.random.sample([g.input(shape), g.input(part)], 2)
    return g.op(op, X=x, Y=y, axis=g.choice(axis, axis, -1))


@generator("elementwise_floordiv", "elementwise_mod", "elementwise_div", "elementwise_pow", "round", "scale", "cast")
def size_arithmetic(g: LegacyCase, op: str) -> object:
    a, b = size(g, -7, 7), scalar(g, g.choice(2, 3, -2) if op != "elementwise_pow" else 2)
    if op in ("round", "cast"):
        half = a.astype("float32") / 2
        result = (g.op(op, X=half) if op == "round" else half).astype("int32")
    elif op == "scale":
        result = g.op(op, X=a, scale=g.choice(0.5, 1.5, 2.0), bias=g.choice(0.5, 1.0), bias_after_scale=g.flag())
    elif op != "elementwise_pow" and g.flag(0.3):
        result = g.op(op, X=a.astype("float32"), Y=b.astype("float32")).astype("int32")
    else:
        result = g.op(op, X=a, Y=b)
    return paddle.zeros(result + 20)


@generator(
    *(f"reduce_{name}" for name in ("sum", "mean", "max", "min", "prod", "amax", "all", "any")), "frobenius_norm"
)
def reduce(g: LegacyCase, op: str) -> object:
    shape = g.shape(0, 3)
    dtype = "bool" if op[7:] in ("all", "any") else g.choice("float32", "int32", "int64")
    arguments = {"dim": g.axes(len(shape), 0), "keep_dim": g.flag(), "reduce_all": g.flag(0.3)}
    return g.op(op, X=g.input(shape, dtype), out_dtype=g.choice(-1, 3) if op == "reduce_sum" else -1, **arguments)


@generator("arg_max", "kthvalue", "mode", "p_norm", "logsumexp", "cumsum", "top_k", "top_k_v2", "argsort", "norm")
def along_axis(g: LegacyCase, op: str) -> object:
    shape = g.shape(0, 3)
    axis, keep = g.axis(len(shape)), g.flag()
    k = {"k": g.integer(1, 3), "K": size(g, 1, 3) if g.flag() else None}
    arguments: dict[str, Arguments] = {
        "arg_max": {"axis": axis, "keepdims": keep, "flatten": g.flag(0.3), "dtype": g.choice(-1, 2, 3)},
        "kthvalue": {"axis": axis, "keepdim": keep, "k": k["k"]},
        "mode": {"axis": axis, "keepdim": keep},
        "p_norm": {"axis": axis, "keepdim": keep, "asvector": g.flag(0.3)},
        "logsumexp": {"axis": g.axes(len(shape), 0), "keepdim": keep, "reduce_all": g.flag(0.3)},
        "cumsum": {"axis": axis, "flatten": g.flag(0.3)},
        "top_k": k,
        "top_k_v2": {"axis": axis, **k},
    }
    return g.op(op, X=g.input(shape), **arguments.get(op, {"axis": axis}))


@generator("slice", "strided_slice", "set_value")
def slice_(g: LegacyCase, op: str) -> object:
    shape, step = g.shape(1, 2), g.choice(1, 2, -1, -2)
    axis = g.integer(0, len(shape) - 1)
    decreased = [axis] * g.flag(0.3)
    start = g.choice(g.integer(-6, 6), 0, -1, BIG if step < 0 else 1)
    end = start + 1 if decreased and start < BIG else g.choice(g.integer(-6, 6), -1, BIG, -BIG)
    arguments: Arguments = {"Input": g.input(shape), "axes": [axis], "starts": [start], "ends": [end]}
    if g.flag(0.4):
        first = size(g, -3, 3)
        arguments |= {"StartsTensorList": [first], "EndsTensorList": [first + 1 if decreased else size(g, -3, 5)]}
    if op == "set_value":
        return g.op(op, ValueTensor=g.input(g.shape(0, 2)), steps=[step], decrease_axes=decreased, **arguments)
    flags = [-1 if "StartsTensorList" in arguments else 1]
    strides = [1 if decreased else step] if op == "strided_slice" else None
    return g.op(op, infer_flags=flags, decrease_axis=decreased, strides=strides, **arguments)


@generator("sliced_sizes")
def sliced_sizes(g: LegacyCase, _: str) -> object:
    sizes, bounds = paddle.shape(g.input(g.dims(4, 1, 5))), g.integers(2, -6, 6)
    return paddle.zeros(paddle.strided_slice(sizes, [0], bounds[:1], bounds[1:], [g.choice(1, 2, -1, -2)]))


@generator("reshape2", "unsqueeze2", "expand_v2", "expand", "tile", "crop_tensor", "fill_constant", "roll")
def rival_arguments(g: LegacyCase, op: str) -> object:
    x = g.input([g.dim(1, 2) if op == "expand_v2" else g.dim(2, 6), g.dim(2, 6)])
    forms: dict[str, tuple[Callable[[], list[int]], str, str, str]] = {
        "reshape2": (
            lambda: g.random.sample([g.choice(0, 1, 2), g.choice(0, 1), -1], 3),
            "shape",
            "Shape",
            "ShapeTensor",
        ),
        "unsqueeze2": (lambda: g.integers(2, -3, 2), "axes", "AxesTensor", "AxesTensorList"),
        "expand_v2": (lambda: [g.integer(1, 3), g.choice(-1, 0, 1, 2), -1], "shape", "Shape", "expand_shapes_tensor"),
        "expand": (lambda: g.integers(2, 1, 3), "expand_times", "ExpandTimes", "expand_times_tensor"),
        "tile": (lambda: g.integers(g.integer(1, 3), 1, 3), "repeat_times", "RepeatTimes", "repeat_times_tensor"),
        "crop_tensor": (lambda: [g.choice(-1, 1, 2), g.integer(1, 3)], "shape", "Shape", "ShapeTensor"),
        "fill_constant": (lambda: g.integers(2, 0, 4), "shape", "ShapeTensor", "ShapeTensorList"),
        "roll": (lambda: [g.integer(-3, 3)], "shifts", "ShiftsTensor", ""),
    }
    arguments = rivals(g, *forms[op])
    if op == "crop_tensor":
        arguments |= rivals(g, lambda: g.integers(2, 0, 2), "offsets", "Offsets", "OffsetsTensor")
    return g.op(op, X=None if op == "fill_constant" else x, **arguments)


@generator(
    "squeeze2", "flatten2", "flatten_contiguous_range", "transpose2", "flip", "unstack", "split", "concat", "stack"
)
def rearrange(g: LegacyCase, op: str) -> object:
    shape = [1 if g.flag(0.3) else dim for dim in g.shape(1, 4)]
    rank, axis = len(shape), g.axis(len(shape))
    x = g.input(shape)
    if op in ("concat", "stack"):
        return g.op(op, X=[x, g.input(shape)], axis=axis)
    sections = g.choice([], [1, -1], [g.integer(0, 2), g.integer(1, 3)])
    arguments: dict[str, Arguments] = {
        "squeeze2": {"axes": g.axes(rank, 0)},
        "flatten2": {"axis": g.integer(0, rank)},
        "flatten_contiguous_range": {"start_axis": g.integer(0, rank // 2), "stop_axis": -1},
        "transpose2": {"axis": g.permutation(rank)},
        "flip": {"axis": g.axes(rank)},
        "unstack": {"axis": axis, "num": example(shape[axis]), "count": example(shape[axis])},
        "split": {"axis": axis, "sections": sections, "num": 0 if sections else 2, "count": 2},
    }
    return g.op(op, X=x, **arguments[op])


@generator("matmul", "matmul_v2", "mul", "fc", "bmm", "dot")
def product(g: LegacyCase, op: str) -> object:
    batch, (rows, inner, columns) = g.shape(0, 2), g.dims(3, 1, 4)
    if op in ("mul", "fc"):
        x, w = g.input([rows, *batch, inner]), g.input([inner, columns])
        if op == "mul":
            return g.op(op, X=x, Y=w, x_num_col_dims=len(batch) + 1)
        return g.op(op, Input=x, W=w, Bias=g.input(g.choice([columns], [1, columns])), in_num_col_dims=len(batch) + 1)
    if op in ("bmm", "dot"):
        shapes = ([rows, rows, inner], [rows, inner, columns]) if op == "bmm" else ([*batch[:1], inner],) * 2
        return g.op(op, X=g.input(shapes[0]), Y=g.input(shapes[1]))
    flags = g.flag(), g.flag()
    x, y = (
        g.input([inner] if g.flag(0.2) else [*g.broadcasts_to(batch), *(sizes[::-1] if flag else sizes)])
        for sizes, flag in zip(([rows, inner], [inner, columns]), flags, strict=True)
    )
    names = ("transpose_X", "transpose_Y") if op == "matmul" else ("trans_x", "trans_y")
    return g.op(op, X=x, Y=y, **dict(zip(names, flags, strict=True)))


@generator(
    "gather", "gather_nd", "index_select", "lookup_table", "lookup_table_v2", "one_hot_v2", "scatter", "index_sample"
)
def index(g: LegacyCase, op: str) -> object:
    rows, columns, count = g.dims(3)
    x = g.input([rows, columns])
    picks = indices(g, g.choice([count], [count, 1])) if g.flag() else g.constant(g.choice([-2, 1], [0, 2], [[3], [0]]))
    arguments: dict[str, Arguments] = {
        "gather": {"X": x, "Index": picks, "axis": g.axis(2)},
        "gather_nd": {"X": x, "Index": picks},
        "index_select": {"X": x, "Index": picks, "dim": g.axis(2)},
        "one_hot_v2": {"X": picks, "depth": 3, "depth_tensor": size(g, 1, 5) if g.flag() else None},
        "scatter": {"X": x, "Ids": picks, "Updates": g.input([g.choice(count, 2), columns]), "overwrite": g.flag()},
        "index_sample": {"X": x, "Index": indices(g, [rows, count])},
    }
    return g.op(op, **arguments.get(op, {"Ids": picks, "W": x, "padding_idx": g.choice(-1, 0)}))


@generator("conv2d", "depthwise_conv2d", "conv3d", "conv2d_transpose", "conv3d_transpose", "pool2d", "pool3d")
def window(g: LegacyCase, op: str) -> object:
    axes, groups, last = 3 if "3d" in op else 2, g.integer(1, 2), g.flag()
    x, kernel = g.input(image(g, 2 * groups, axes, last=last)), g.integers(axes, 1, 4)
    arguments: Arguments = dict(zip(("paddings", "padding_algorithm"), padding(g, axes), strict=True))
    arguments |= {"strides": g.integers(axes, 1, 3), "data_format": layout(2 if "transpose" in op else axes, last=last)}
    if "pool" in op:
        flags = {"ceil_mode": g.flag(), "global_pooling": g.flag(0.15), "adaptive": g.flag(0.15)}
        return g.op(op, X=x, ksize=kernel, pooling_type=g.choice("max", "avg"), **flags, **arguments)
    if "transpose" in op:
        arguments["output_padding"] = [g.integer(0, stride - 1) for stride in arguments["strides"]] * g.flag()
    w = g.input([2 * groups, 2, *kernel])
    return g.op(op, Input=x, Filter=w, groups=groups, dilations=g.integers(axes, 1, 2), **arguments)


@generator(*(f"{kind}_interp{suffix}" for kind in ("nearest", "bilinear", "bicubic") for suffix in ("", "_v2")))
def interpolate(g: LegacyCase, op: str) -> object:
    last, factors = g.flag(), (2.0, 0.5, 0.7, 1.1, 2.3, 1 / 3)
    count = 2 if op.endswith("v2") else 1
    scales = [g.choice(*factors) for _ in range(count)]
    return g.op(
        op,
        X=g.input(image(g, g.dim(1, 2), 2, last=last, largest=60)),
        OutSize=paddle.shape(g.input(g.dims(2))) if g.flag(0.2) else None,
        SizeTensor=[size(g, 1, 5), size(g, 1, 5)] if g.flag(0.2) else None,
        Scale=g.constant([g.choice(*factors) for _ in range(g.integer(1, count))]) if g.flag(0.3) else None,
        scale=g.maybe(scales if count == 2 else scales[0]),
        out_h=g.integer(1, 5),
        out_w=g.integer(1, 5),
        data_layout=layout(2, last=last),
        interp_method=op.partition("_")[0],
    )


def detections(g: LegacyCase) -> Arguments:
    batch, boxes = g.dims(2)
    limits = {"nms_top_k": g.choice(-1, 3), "keep_top_k": g.choice(-1, 4), "score_threshold": g.choice(0.2, 0.95)}
    return {"BBoxes": g.input([batch, boxes, 4]), "Scores": g.input([batch, 3, boxes]), **limits}


def proposals(g: LegacyCase, image_slot: str, width: int) -> Arguments:
    grid = g.dims(2)
    anchors = {name: g.input([*grid, 2, 4]) for name in ("Anchors", "Variances")}
    maps = {"Scores": g.input([1, 2, *grid]), "BboxDeltas": g.input([1, 8, *grid]), image_slot: g.input([1, width])}
    return maps | anchors | {"pre_nms_topN": 9, "post_nms_topN": 4, "nms_thresh": 0.5, "min_size": 0.1, "eta": 1.0}


def images(g: LegacyCase, channels: Dim = 4) -> Any:
    return g.input([g.dim(1, 3), channels, *g.dims(2, 1, 8)])


def alike(g: LegacyCase, *slots: str) -> Arguments:
    shape = g.shape(1, 3)
    return {slot: g.input(shape) for slot in slots}


def per_channel(g: LegacyCase, *slots: str) -> Arguments:
    channels = g.dim(1, 3) * 2
    return {"X": images(g, channels)} | {slot: g.input([channels]) for slot in slots}


def regions(g: LegacyCase) -> Arguments:
    counts = g.constant([2], "int32")
    return {
        "X": g.input([1, *g.dims(3)]),
        "ROIs": g.input([2, 4]),
        "RoisNum": counts,
        "pooled_height": 2,
        "only": "Out",
    }


def labelled(g: LegacyCase, slot: str) -> Arguments:
    rows = g.shape(1, 2)
    return {slot: g.input([*rows, g.dim()]), "Label": indices(g, rows + [1] * g.flag(0.7))}


OTHERS: dict[str, Callable[[LegacyCase], Arguments]] = {
    "group_norm": lambda g: per_channel(g, "Scale", "Bias") | {"groups": 2},
    "instance_norm": lambda g: per_channel(g, "Scale", "Bias"),
    "affine_channel": lambda g: per_channel(g, "Scale", "Bias") | {"data_layout": "NCHW"},
    "prelu": lambda g: per_channel(g, "Alpha") | {"mode": "channel"},
    "layer_norm": lambda g: {"X": g.input([*g.dims(2), 4]), "Scale": g.input([g.size(4, 4)]), "begin_norm_axis": 2},
    "dequantize_linear": lambda g: per_channel(g, "Scale", "ZeroPoint") | {"quant_axis": g.choice(1, -1)},
    "quantize_linear": lambda g: per_channel(g, "Scale", "ZeroPoint") | {"quant_axis": g.choice(1, -1)},
    "softmax": lambda g: alike(g, "X"),
    "dropout": lambda g: {"X": images(g)} | {"is_test": True},
    "exp": lambda g: {"X": g.input(g.shape(), g.choice("float32", "int32"))},
    "tril_triu": lambda g: {"X": g.input(g.shape(2, 3)), "lower": g.flag()},
    "minus": lambda g: alike(g, "X", "Y"),
    "sum": lambda g: {"X": list(alike(g, "X", "Y").values())},
    "where": lambda g: (xy := alike(g, "X", "Y")) | {"Condition": xy["X"] > 0.5},
    "logical_and": lambda g: {"X": g.input(shape := g.shape(), "bool"), "Y": g.input(g.broadcasts_to(shape), "bool")},
    "masked_select": lambda g: {"X": g.input(shape := g.shape(1)), "Mask": g.input(g.broadcasts_to(shape), "bool")},
    "where_index": lambda g: {"Condition": g.input(g.shape(), "bool")},
    "unique": lambda g: {"X": g.input([g.dim()], "int64"), "dtype": g.choice(2, 3), "only": "Out Index"},
    "mean": lambda g: alike(g, "X"),
    "size": lambda g: alike(g, "Input"),
    "squared_l2_norm": lambda g: alike(g, "X"),
    "expand_as_v2": lambda g: {
        "Y": g.input(s := g.shape(1, 3)),
        "X": g.input(g.broadcasts_to(s)),
        "target_shape": [-1] * len(s),
    },
    "meshgrid": lambda g: {"X": [g.input(g.shape(0, 1)) for _ in "xy"], "count": 2},
    "range": lambda g: {"Start": size(g, -2, 3), "End": size(g, -2, 8), "Step": scalar(g, g.choice(1, 2, -1))},
    "linspace": lambda g: {"Start": g.input([1]), "Stop": g.input([1]), "Num": size(g, 0, 4), "dtype": 5},
    "sequence_mask": lambda g: {"X": indices(g, g.shape(1, 2)), "MaxLenTensor": size(g, 0, 4), "out_dtype": 3},
    "fill_constant_batch_size_like": lambda g: {
        "Input": images(g),
        "shape": [2, -1],
        "input_dim_idx": 2,
        "output_dim_idx": 1,
    },
    "partial_concat": lambda g: {
        "X": [g.input(g.dims(2))] * 2,
        "start_index": g.integer(-2, 2),
        "length": g.choice(-1, 2),
    },
    "crop": lambda g: {
        "X": g.input(g.dims(2)),
        "Y": g.maybe(g.input(g.dims(2))),
        "shape": [g.choice(-1, 2), 2],
        "offsets": [0, 1],
    },
    "pad3d": lambda g: {
        "X": g.input(g.dims(5, 1, 4)),
        "paddings": g.integers(6, 0, 2),
        "mode": g.choice("constant", "reflect", "replicate", "circular"),
    },
    "pixel_shuffle": lambda g: {"X": images(g), "upscale_factor": 2},
    "shuffle_channel": lambda g: {"X": images(g), "group": 2},
    "temporal_shift": lambda g: {"X": images(g), "seg_num": 2},
    "spp": lambda g: {"X": images(g), "pyramid_height": g.integer(1, 3), "pooling_type": "max"},
    "unfold": lambda g: {
        "X": images(g),
        "kernel_sizes": g.integers(2, 1, 4),
        "strides": g.integers(2, 1, 3),
        "paddings": g.integers(4, 0, 1),
        "dilations": [1, 1],
    },
    "im2sequence": lambda g: {"X": images(g), "kernels": g.integers(2, 1, 3), "strides": g.integers(2, 1, 3)},
    "max_pool2d_with_index": lambda g: {
        "X": images(g),
        "ksize": g.integers(2, 1, 4),
        "strides": g.integers(2, 1, 3),
        "global_pooling": g.flag(0.2),
        "adaptive": g.flag(0.2),
    },
    "grid_sampler": lambda g: {"X": g.input([n := g.dim(), *g.dims(3)]), "Grid": g.input([n, *g.dims(2), 2])},
    "affine_grid": lambda g: {"Theta": g.input([g.dim(), 2, 3]), "OutputShape": paddle.shape(images(g))},
    "cross_entropy": lambda g: labelled(g, "X"),
    "cross_entropy2": lambda g: labelled(g, "X") | {"only": "Y"},
    "softmax_with_cross_entropy": lambda g: labelled(g, "Logits"),
    "yolo_box": lambda g: {
        "X": g.input([n := g.dim(), 14, *g.dims(2)]),
        "ImgSize": g.input([n, 2], "int32"),
        "anchors": [1, 2, 3, 4],
        "class_num": 2,
    },
    "prior_box": lambda g: {
        "Input": images(g),
        "Image": images(g),
        "min_sizes": [2.0],
        "aspect_ratios": [2.0],
        "flip": g.flag(),
        "variances": [0.1] * 4,
    },
    "density_prior_box": lambda g: {
        "Input": images(g),
        "Image": images(g),
        "densities": [2, 1],
        "fixed_sizes": [2.0, 4.0],
        "fixed_ratios": [1.0, 2.0],
        "variances": [0.1] * 4,
        "flatten_to_2d": g.flag(),
    },
    "anchor_generator": lambda g: {
        "Input": images(g),
        "anchor_sizes": [2.0, 4.0],
        "aspect_ratios": [0.5, 1.0, 2.0],
        "variances": [0.1] * 4,
    },
    "box_coder": lambda g: {
        "PriorBox": g.input([n := g.dim(), 4]),
        "TargetBox": g.input([g.dim(), n, 4]),
        "code_type": "decode_center_size",
    },
    "box_decoder_and_assign": lambda g: {
        "PriorBox": g.input([n := g.dim(), 4]),
        "PriorBoxVar": g.input([4]),
        "TargetBox": g.input([n, g.size(8, 8)]),
        "BoxScore": g.input([n, 2]),
    },
    "sequence_unpad": lambda g: {"X": g.input([n := g.dim(), *g.shape(1, 2)]), "Length": g.input([n], "int64", low=1)},
    "iou_similarity": lambda g: {"X": g.input([g.dim(), 4]), "Y": g.input([g.dim(), 4])},
    "nms": lambda g: {"Boxes": g.input([g.dim(), 4])},
    "multiclass_nms": detections,
    "multiclass_nms2": detections,
    "multiclass_nms3": detections,
    "matrix_nms": lambda g: detections(g) | {"post_threshold": 0.0},
    "generate_proposals": lambda g: proposals(g, "ImInfo", 3),
    "generate_proposals_v2": lambda g: proposals(g, "ImShape", 2),
    "roi_align": regions,
    "roi_pool": regions,
}


@generator(*OTHERS)
def other(g: LegacyCase, op: str) -> object:
    return g.op(op, **OTHERS[op](g))
