// The ops of Paddle 1's detectors that PIR has dropped.
#include "common/detection.hpp"

namespace symshape::legacy_vision {
namespace {

void set_boxes_and_variances(Op& op, const Shape& shape) {
  for (const int64_t index : {0, 1}) op.set_optional_output(index, shape, op.input(0).dtype());
}

void anchor_generator(Op& op) {
  const Shape features = op.input(0).with_rank(4);
  const Dim anchors = Dim(op.attr("anchor_sizes").reals().size()) * op.attr("aspect_ratios").reals().size();
  set_boxes_and_variances(op, {features[2], features[3], anchors, 4});
}

// Each size has a square of boxes for each ratio.
void density_prior_box(Op& op) {
  const Shape features = op.input(0).with_rank(4), image = op.input(1).with_rank(4);
  op.require(features[2] < image[2] && features[3] < image[3], "the features must be smaller than the image");
  const Integers densities = op.attr("densities").integers({});
  op.require(op.attr("fixed_sizes").reals({}).size() == densities.size(), "there must be a density for each size");
  Dim priors = 0;
  for (const Dim density : densities) priors += density * density * op.attr("fixed_ratios").reals({}).size();
  const Shape grid{features[2], features[3], priors};
  set_boxes_and_variances(op, (op.attr("flatten_to_2d").flag(false) ? Shape{product(grid)} : grid) + Shape{4});
}

// Decodes a box for each class, and then picks that of the best class.
void box_decoder_and_assign(Op& op) {
  const Shape priors = op.input(0).with_rank(2), targets = op.input(2).with_rank(2), scores = op.input(3).with_rank(2);
  op.require(priors[1] == 4 && targets[1] == 4 * scores[1], "each class must have a box of 4 coordinates");
  op.require(targets[0] == priors[0] && scores[0] == priors[0], "there must be targets and scores for each prior box");
  op.set_output(0, targets, op.input(0).dtype());
  op.set_optional_output(1, priors, op.input(0).dtype());
}

void iou_similarity(Op& op) {
  const Shape x = op.input(0).with_rank(2), y = op.input(1).with_rank(2);
  op.require(x[1] == 4 && y[1] == 4, "a box must have 4 coordinates");
  op.set_output(0, {x[0], y[0]}, op.input(0).dtype());
}

// Where it keeps no box, the result is a lone -1 of shape [1, 1].
void multiclass_nms(Op& op) {
  const Shape boxes = op.input(0).with_rank(3);
  const Value scores = op.input(1);
  const Dim kept = unknown_size(
      0, scores.rank() == 2 ? product(scores.shape()) : paddle::most_detections(op, boxes, scores.with_rank(3)));
  op.set_output(0, {max(kept, 1), select(kept == 0, 1, boxes[2] + 2)}, op.input(0).dtype());
}

void polygon_box_transform(Op& op) {
  const Shape x = op.input(0).with_rank(4);
  op.require(x[1] % 2 == 0, "the channels must be pairs of coordinates");
  op.set_output(0, x, op.input(0).dtype());
}

// Level p of the pyramid has 4^p bins for each channel.
void spp(Op& op) {
  constexpr int64_t kMaxLevels = 16;
  const Shape x = op.input(0).with_rank(4);
  const int64_t levels = op.attr("pyramid_height").integer();
  op.require(levels >= 0 && levels <= kMaxLevels, "pyramid_height must be from 0 to 16");
  op.set_output(0, {x[0], x[1] * (((int64_t{1} << (2 * levels)) - 1) / 3)}, op.input(0).dtype());
}

}  // namespace

void add_rules(Registry& registry) {
  registry.add("pd_legacy.anchor_generator", anchor_generator);
  registry.add("pd_legacy.density_prior_box", density_prior_box);
  registry.add("pd_legacy.box_decoder_and_assign", box_decoder_and_assign);
  registry.add("pd_legacy.iou_similarity", iou_similarity);
  registry.add("pd_legacy.multiclass_nms", multiclass_nms);
  registry.add("pd_legacy.polygon_box_transform", polygon_box_transform);
  registry.add("pd_legacy.spp", spp);
}

}  // namespace symshape::legacy_vision
