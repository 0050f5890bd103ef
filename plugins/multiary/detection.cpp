// Detection ops that pool regions, and that code, propose or pick boxes.
#include "common/detection.hpp"

#include "symshape/rules/broadcast.hpp"

namespace symshape::multiary_detection {
namespace {

Shape pooled_regions(Op& op) {
  const Shape x = op.input(0).with_rank(4), boxes = op.input(1).with_rank(2);
  const int64_t height = op.attr("pooled_height").integer(1), width = op.attr("pooled_width").integer(1);
  op.require(height > 0 && width > 0, "pooled_height and pooled_width must be positive");
  op.require(boxes[1] == 4, "a box must have 4 coordinates");
  if (op.input(2).present()) {
    op.require(op.input(2).with_rank(1)[0] == x[0] || boxes[0] == 0, "boxes_num must have a count for each image");
  }
  return {boxes[0], x[1], height, width};
}

void roi_pool(Op& op) {
  const Shape result = pooled_regions(op);
  op.set_output(0, result, op.input(0).dtype());
  op.set_optional_output(1, result, DType::int64);
}

void psroi_pool(Op& op) {
  const Shape result = pooled_regions(op);
  const int64_t channels = op.attr("output_channels").integer();
  op.require(channels > 0, "output_channels must be positive");
  op.require(result[1] == channels * result[2] * result[3], "the input needs a channel for each element of a region");
  op.set_output(0, result.with(1, channels), op.input(0).dtype());
}

void box_coder(Op& op) {
  const bool encodes = op.attr("code_type").text("encode_center_size") == "encode_center_size";
  const Shape priors = op.input(0).with_rank(2), targets = op.input(2).with_rank(encodes ? 2 : 3);
  op.require(priors[1] == 4 && targets[-1] == 4, "a box must have 4 coordinates");
  if (op.input(1).present()) {
    require_same_shape(op, op.input(1).with_rank(2), priors, "there must be variances for each prior box");
  }
  if (!encodes) {
    const int64_t axis = op.attr("axis").integer(0);
    op.require(axis == 0 || axis == 1, "axis must be 0 or 1");
    op.require(targets[1 - axis] == priors[0], "the targets must have an entry for each prior box");
  }
  op.set_output(0, encodes ? Shape{targets[0], priors[0], 4} : targets, op.input(2).dtype());
}

// Scores are [N, classes, M], or [M, classes] where each class has its own boxes and the images are laid end to end.
void multiclass_nms3(Op& op) {
  const Shape boxes = op.input(0).with_rank(3);
  if (op.input(1).rank() == 2) {
    const Shape scores = op.input(1).shape();
    op.require(boxes[1] == scores[1] && boxes[2] == 4, "each class must have a box of 4 coordinates");
    const Dim image_count = op.input(2).present() ? op.input(2).with_rank(1)[0] : unknown_size();
    return paddle::set_detections(op, scores[0] * scores[1], 4, image_count);
  }
  const Shape scores = op.input(1).with_rank(3);
  const Dim width = boxes[2];
  op.require(width == 4 || width == 8 || width == 16 || width == 24 || width == 32,
             "a box must have 4, 8, 16, 24 or 32 coordinates");
  paddle::set_detections(op, paddle::most_detections(op, boxes, scores), width, scores[0]);
}

// An image that has no proposal gets one of zeros.
void generate_proposals(Op& op) {
  const Shape scores = op.input(0).with_rank(4);
  const int64_t before = op.attr("pre_nms_top_n").integer(), after = op.attr("post_nms_top_n").integer();
  Dim most = product(scores.slice(1));
  if (before > 0) most = min(most, before);
  if (after > 0 && op.attr("nms_thresh").real() > 0) most = min(most, after);
  const Dim count = unknown_size(scores[0], scores[0] * max(most, 1));
  op.set_output(0, {count, 4}, op.input(0).dtype());
  op.set_optional_output(1, {count, 1}, op.input(0).dtype());
  op.set_optional_output(2, {scores[0]}, DType::int32);
}

void collect_fpn_proposals(Op& op) {
  Dim rows = 0;
  for (const Value& level : op.input(0).items()) rows += level.with_rank(2)[0];
  const int64_t limit = op.attr("post_nms_topn").integer();
  op.require(limit >= 0, "post_nms_topn must not be negative");
  op.set_output(0, {min(rows, limit), 4}, op.input(0).dtype());
  const Value counts = op.input(2);
  const bool counted = counts.has_items() && !counts.length().is(0);
  op.set_optional_output(1, {counted ? counts.items()[0].with_rank(1)[0] : unknown_size()}, DType::int32);
}

void yolo_box_post(Op& op) {
  op.set_output(0, {unknown_size(), 6}, DType::float32);
  op.set_optional_output(1, {op.input(3).with_rank(2)[0]}, DType::int32);
}

}  // namespace

void add_rules(Registry& registry) {
  paddle::add(registry, {"roi_align", "roi_pool"}, roi_pool);
  paddle::add(registry, {"psroi_pool"}, psroi_pool);
  paddle::add(registry, {"box_coder"}, box_coder);
  paddle::add(registry, {"multiclass_nms3"}, multiclass_nms3);
  paddle::add(registry, {"generate_proposals"}, generate_proposals);
  paddle::add(registry, {"collect_fpn_proposals"}, collect_fpn_proposals);
  paddle::add(registry, {"yolo_box_post"}, yolo_box_post);
}

}  // namespace symshape::multiary_detection
