// Ops that rearrange, sample or decode images, and that pick boxes.
#include "common/expect.hpp"
#include "common/images.hpp"
#include "common/indexing.hpp"
#include "common/selection.hpp"
#include "onnx/operands.hpp"

namespace symshape::onnx_vision {
namespace {

template <Shape (*rearrange)(Op&, Image, Dim)>
void move_blocks(Op& op) {
  const Image image = Image::of(op.input(0).with_rank(4));
  op.set_output(0, rearrange(op, image, op.attr("blocksize").integer()), op.input(0).dtype());
}

// The border is left, top, right and bottom. With a scale, that is the size which is cut out from its corner.
void crop(Op& op) {
  Shape shape = op.input(0).with_rank(4);
  const Integers border = op.attr("border").integers(), scale = op.attr("scale").integers({});
  op.require(border.size() == 4 && (scale.empty() || scale.size() == 2), "border must have 4 entries, and scale 2");
  for (const int64_t axis : {0, 1}) {
    Dim& size = shape[2 + axis];
    const Dim before = border[1 - axis], after = border[3 - axis];
    op.require(before >= 0 && after >= 0 && before + after <= size, "the borders must lie within the image");
    if (!scale.empty()) op.require(before + scale[axis] <= size, "the crop must lie within the image");
    size = scale.empty() ? size - before - after : scale[axis];
  }
  op.set_output(0, shape, op.input(0).dtype());
}

void grid_sample(Op& op) {
  images::grid_sample(op);
  for (const Dim size : op.input(0).shape().slice(2)) op.require(size > 0, "the input's spatial sizes must not be 0");
}

void affine_grid(Op& op) {
  op.set_output(0, Value::unranked(op.input(0).dtype()));
  const Shape theta = op.input(0).with_rank(3);
  const Value target = op.input(1);
  const Shape sizes = onnx::integers_of_length(
      op, target, target.small_size() ? *target.small_size() : constant_or_leave_open(theta[2] + 1),
      "size must have an entry for each axis");
  const int64_t axes = sizes.size() - 2;
  op.require(axes == 2 || axes == 3, "size must have 4 or 5 entries");
  require_same_shape(op, theta, {sizes[0], axes, axes + 1}, "theta must be [N, 2, 3], or [N, 3, 4] for a volume");
  const Image grid{theta[0], axes, sizes.slice(2), true};
  for (const Dim size : grid.spatial) op.require(size > 0, "the grid's sizes must be positive");
  op.set_output(0, grid.shape(), op.input(0).dtype());
}

// Cuts each region out of the input, at one size.
void set_regions(Op& op, int64_t numbers_per_region, const Shape& sizes) {
  const Shape x = op.input(0).with_rank(4), regions = op.input(1).with_rank(2);
  op.require(regions[1] == numbers_per_region, "a region must be 4 coordinates, after a batch index in MaxRoiPool");
  require_optional_shape(op, op.input(2), {regions[0]}, "there must be one batch index for each region");
  op.require(x[0] >= 1 || regions[0] == 0, "a region needs an image to lie in");
  if (op.input(2).present()) moving::require_indices(op, 2, {x[0]}, false, moving::Negatives::refused);
  op.require(sizes.size() == 2 && sizes[0] > 0 && sizes[1] > 0, "the result's height and width must be positive");
  op.set_output(0, {regions[0], x[1], sizes[0], sizes[1]}, op.input(0).dtype());
}

void roi_align(Op& op) {
  set_regions(op, 4, {op.attr("output_height").integer(1), op.attr("output_width").integer(1)});
}

void max_roi_pool(Op& op) { set_regions(op, 5, to_shape(op.attr("pooled_shape").integers())); }

void crop_and_resize(Op& op) {
  set_regions(op, 4, onnx::integers_of_length(op, op.input(3), 2, "crop_size must be a height and a width"));
}

void non_max_suppression(Op& op) {
  const Shape boxes = op.input(0).with_rank(3), scores = op.input(1).with_rank(3);
  op.require(boxes[2] == 4, "a box must have 4 coordinates");
  op.require(boxes[0] == scores[0] && boxes[1] == scores[2], "there must be a score for each box in each class");
  const std::optional<Dim> limit = op.input(2).present() ? op.input(2).scalar().integer() : Dim(0);
  // Exporters write INT64_MAX for no limit.
  const bool limited = limit && limit->bounds().lower < INT32_MAX;
  const Dim most = scores[0] * scores[1] * (limited ? min(boxes[1], max(*limit, 0)) : boxes[1]);
  op.set_output(0, moving::coordinate_tuples(op.input(1), {most.is(0) ? most : unknown_size(0, most), 3}, 1, scores));
}

void image_decoder(Op& op) {
  const int64_t channels = op.attr("pixel_format").text("RGB") == "Grayscale" ? 1 : 3;
  op.set_output(0, {unknown_size(), unknown_size(), channels}, DType::uint8);
}

}  // namespace

void add_rules(Registry& registry) {
  registry.add("ai.onnx.DepthToSpace", move_blocks<images::depth_to_space>);
  registry.add("ai.onnx.SpaceToDepth", move_blocks<images::space_to_depth>);
  registry.add({"ai.onnx.GridSample", "com.microsoft.GridSample"}, grid_sample);
  registry.add("ai.onnx.Crop", crop);
  registry.add("ai.onnx.AffineGrid", affine_grid);
  registry.add("ai.onnx.RoiAlign", roi_align);
  registry.add("ai.onnx.MaxRoiPool", max_roi_pool);
  registry.add("com.microsoft.CropAndResize", crop_and_resize);
  registry.add("ai.onnx.NonMaxSuppression", non_max_suppression);
  registry.add("ai.onnx.ImageDecoder", image_decoder);
}

}  // namespace symshape::onnx_vision
