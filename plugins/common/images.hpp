// What Paddle's and ONNX's ops on images have in common.
#pragma once

#include "symshape/rules/broadcast.hpp"
#include "symshape/rules/window.hpp"

namespace symshape::images {

// An attribute with one entry for each of `count` axes. Absent or empty, every entry is `fallback`.
inline Integers per_axis(Op& op, const char* name, int64_t count, int64_t fallback) {
  Integers values = op.attr(name).integers({});
  if (values.empty()) return Integers::filled(count, fallback);
  if (values.size() != count) {
    op.reject("attribute '" + std::string(name) + "' must have " + std::to_string(count) + " entries");
  }
  return values;
}

// Windows of these sizes with the op's `strides` and `dilations`, and no padding.
inline Windows strided_windows(Op& op, const Shape& sizes) {
  const Integers strides = per_axis(op, "strides", sizes.size(), 1);
  const Integers dilations = per_axis(op, "dilations", sizes.size(), 1);
  Windows windows;
  windows.reserve(sizes.size());
  for (int64_t axis = 0; axis < sizes.size(); ++axis) windows.push_back({sizes[axis], strides[axis], dilations[axis]});
  return windows;
}

// Pads by an attribute that lists the start of every axis, and then every end.
inline Windows pad_starts_then_ends(Op& op, Windows windows, const char* name) {
  const Integers pads = per_axis(op, name, 2 * windows.size(), 0);
  for (int64_t axis = 0; axis < windows.size(); ++axis) {
    windows[axis].pad_before = pads[axis];
    windows[axis].pad_after = pads[axis + windows.size()];
  }
  return windows;
}

// The channels that a convolution gives.
inline Dim convolved_channels(Op& op, Dim channels, const Image& filter, int64_t groups) {
  op.require(groups > 0, "the number of groups must be positive");
  op.require(channels == filter.channels * groups, "the input's channels must be the filter's times the groups");
  if (groups > 1) op.require(filter.batch % groups == 0, "the groups must divide the number of filters");
  return filter.batch;
}

// The channels that a transposed convolution gives.
inline Dim transposed_channels(Op& op, Dim channels, const Image& filter, int64_t groups) {
  op.require(groups > 0, "the number of groups must be positive");
  op.require(channels == filter.batch, "the input's channels must match the filter's first size");
  return filter.channels * groups;
}

// What a transposed convolution adds to the end of an axis.
inline Dim output_padding(Op& op, Dim padding, const Window& window) {
  op.require(padding >= 0 && padding < max(window.stride, window.dilation),
             "output_padding must be at least 0, and less than the stride or the dilation");
  return padding;
}

// A deformable convolution's offsets or mask: `per_place` channels at every place of the result.
inline void require_deformation(Op& op, const Value& field, const Image& result, Dim per_place) {
  const Image image = Image::of(field.with_rank(result.spatial.size() + 2));
  op.require(image.channels == per_place, "offsets and mask must have channels for every group and kernel position");
  require_same_shape(op, image.spatial, result.spatial, "offsets and mask must be as large as the result");
}

// Moves channels into blocks of `block` by `block` pixels.
inline Shape depth_to_space(Op& op, Image image, Dim block) {
  op.require(block > 0, "the block size must be positive");
  op.require(image.channels % (block * block) == 0, "the block size squared must divide the channels");
  image.channels = floor_div(image.channels, block * block);
  for (Dim& size : image.spatial) size *= block;
  return image.shape();
}

inline Shape space_to_depth(Op& op, Image image, Dim block) {
  op.require(block > 0, "the block size must be positive");
  for (Dim& size : image.spatial) {
    op.require(size % block == 0, "the block size must divide the height and the width");
    size = floor_div(size, block);
  }
  image.channels *= block * block;
  return image.shape();
}

// Adds columns [batch, channels * window, places] up into an image with these spatial sizes.
inline Shape fold_columns(Op& op, const Shape& columns, const Shape& spatial, const Windows& windows,
                          Overhang overhang) {
  Dim volume = 1;
  for (const Window& window : windows) {
    op.require(window.size > 0, "the window's sizes must be positive");
    volume *= window.size;
  }
  op.require(columns[1] % volume == 0, "the window's volume must divide the columns' height");
  op.require(columns[2] == product(count_windows(op, spatial, windows, overhang)),
             "there must be one column for each place of the window");
  return Image{columns[0], floor_div(columns[1], volume), spatial}.shape();
}

// Reads an image at a grid [batch, sizes..., coordinates].
inline void grid_sample(Op& op) {
  const Value x = op.input(0), grid = op.input(1);
  op.set_output(0, Value::unranked(x.dtype()));
  const int64_t rank = (x.has_rank() ? x : grid).with_rank_at_least(3).size();
  Image image = Image::of(x.with_rank(rank));
  const Image points = Image::of(grid.with_rank(rank), true);
  op.require(points.batch == image.batch, "the input and the grid must have the same batch size");
  op.require(points.channels == rank - 2, "the grid must have one coordinate for each spatial axis");
  image.spatial = points.spatial;
  op.set_output(0, image.shape(), x.dtype());
}

inline void require_groups_divide(Op& op, Dim channels, int64_t groups) {
  op.require(groups > 0, "the number of groups must be positive");
  op.require(channels % groups == 0, "the groups must divide the channels");
}

}  // namespace symshape::images
