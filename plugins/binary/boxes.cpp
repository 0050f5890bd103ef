// Detection ops that make, clip or pick boxes.
#include <set>

#include "common/detection.hpp"

namespace symshape::binary_boxes {
namespace {

void box_clip(Op& op) {
  op.set_output(0, op.input(0).like());
  op.require(op.input(1).with_rank(2)[1] == 3, "im_info must have a height, a width and a scale");
  op.require(op.input(0).with_rank_at_least(1)[-1] == 4, "a box must have 4 coordinates");
}

void matrix_nms(Op& op) {
  const Shape boxes = op.input(0).with_rank(3), scores = op.input(1).with_rank(3);
  op.require(boxes[2] == 4, "a box must have 4 coordinates");
  paddle::set_detections(op, paddle::most_detections(op, boxes, scores), 4, scores[0]);
}

// 1 and each new ratio count, and with `flip` so does each new ratio's inverse.
int64_t count_aspect_ratios(Op& op) {
  constexpr double kTolerance = 1e-6;
  const bool flip = op.attr("flip").flag(true);
  std::multiset<double> ratios{1};
  for (const double ratio : op.attr("aspect_ratios").reals({})) {
    op.require(ratio > 0, "aspect ratios must be positive");
    const auto nearest = ratios.lower_bound(ratio - kTolerance);
    if (nearest != ratios.end() && *nearest < ratio + kTolerance) continue;
    ratios.insert(ratio);
    if (flip) ratios.insert(1 / ratio);
  }
  return static_cast<int64_t>(ratios.size());
}

void prior_box(Op& op) {
  const Shape features = op.input(0).with_rank(4);
  op.require(!op.input(1).has_rank() || op.input(1).rank() == 4, "the image must have rank 4");
  const int64_t small = op.attr("min_sizes").reals().size(), large = op.attr("max_sizes").reals({}).size();
  op.require(large == 0 || large == small, "max_sizes must be empty, or as long as min_sizes");
  const Shape priors{features[2], features[3], count_aspect_ratios(op) * small + large, 4};
  op.set_output(0, priors, op.input(0).dtype());
  op.set_optional_output(1, priors, op.input(0).dtype());
}

void yolo_box(Op& op) {
  const Shape x = op.input(0).with_rank(4), image_sizes = op.input(1).with_rank(2);
  const int64_t numbers = op.attr("anchors").integers().size(), anchors = numbers / 2;
  const Dim classes = op.attr("class_num").integer();
  op.require(numbers > 0 && numbers % 2 == 0, "anchors must be pairs of a width and a height");
  op.require(classes > 0, "class_num must be positive");
  op.require(x[1] == anchors * (classes + (op.attr("iou_aware").flag(false) ? 6 : 5)),
             "each anchor needs a channel for each class and 5 more, or 6 with iou_aware");
  op.require(image_sizes[0] == x[0] && image_sizes[1] == 2, "img_size must have a height and a width for each image");
  const Dim boxes = anchors * x[2] * x[3];
  op.set_output(0, {x[0], boxes, 4}, op.input(0).dtype());
  op.set_optional_output(1, {x[0], boxes, classes}, op.input(0).dtype());
}

}  // namespace

void add_rules(Registry& registry) {
  paddle::add(registry, {"box_clip"}, box_clip);
  paddle::add(registry, {"matrix_nms"}, matrix_nms);
  paddle::add(registry, {"prior_box"}, prior_box);
  paddle::add(registry, {"yolo_box"}, yolo_box);
}

}  // namespace symshape::binary_boxes
