// What Paddle's ops that suppress overlapping boxes share.
#pragma once

#include "common/paddle.hpp"

namespace symshape::paddle {

// At most `count`, and no more than the attribute unless that is negative.
inline Dim limit_by(Op& op, const char* attribute, Dim count) {
  const int64_t limit = op.attr(attribute).integer(-1);
  return limit < 0 ? count : min(count, limit);
}

// The most boxes kept, of boxes [N, M, coordinates] with scores [N, classes, M].
inline Dim most_detections(Op& op, const Shape& boxes, const Shape& scores) {
  op.require(boxes[1] == scores[2], "there must be a score for each box in each class");
  op.require(boxes[0] >= scores[0], "there must be boxes for each image");
  return scores[0] * limit_by(op, "keep_top_k", scores[1] * limit_by(op, "nms_top_k", scores[2]));
}

// The rows of label, score and coordinates; the index of each; and how many each image has.
inline void set_detections(Op& op, Dim most, Dim coordinates, Dim image_count) {
  const Dim kept = unknown_size(0, most);
  op.set_output(0, {kept, coordinates + 2}, op.input(0).dtype());
  op.set_optional_output(1, {kept, 1}, DType::int32);
  op.set_optional_output(2, {image_count}, DType::int32);
}

}  // namespace symshape::paddle
