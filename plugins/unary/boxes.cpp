// Detection ops that take one list of boxes.
#include "common/paddle.hpp"
#include "common/selection.hpp"

namespace symshape::unary_boxes {
namespace {

// The first box always stays.
void nms(Op& op) {
  const Shape boxes = op.input(0).with_rank(2);
  op.require(boxes[1] == 4, "a box must have 4 coordinates");
  const Value kept = Value::tensor({unknown_size(min(boxes[0], 1), boxes[0])}, DType::int64);
  op.set_output(0, moving::positions_on(kept, op.input(0), boxes[0]));
}

// The matrix is one image's.
void bipartite_match(Op& op) {
  const Shape matches{1, op.input(0).with_rank(2)[1]};
  op.set_output(0, matches, DType::int32);
  op.set_optional_output(1, matches, op.input(0).dtype());
}

void distribute_fpn_proposals(Op& op) {
  const Dim rows = op.input(0).with_rank(2)[0];
  const int64_t levels =
      constant_or_leave_open(Dim(op.attr("max_level").integer()) - op.attr("min_level").integer() + 1);
  constexpr int64_t kMaxLevels = 64;  // each halves the image
  op.require(levels > 0 && levels <= kMaxLevels, "max_level must be at least min_level, and less than 64 above it");
  List<Value> parts;
  for (int64_t level = 0; level < levels; ++level) {
    parts.push_back(Value::tensor({levels == 1 ? rows : unknown_size(0, rows), 4}, op.input(0).dtype()));
  }
  op.set_output(0, Value::list(parts));
  const Dim image_count = op.input(1).present() ? op.input(1).with_rank(1)[0] : unknown_size();
  op.set_optional_output(1, Value::list(List<Value>::filled(levels, Value::tensor({image_count}, DType::int32))));
  op.set_optional_output(2, {rows, 1}, DType::int32);
}

void yolo_box_head(Op& op) { op.set_output(0, op.input(0).like()); }

}  // namespace

void add_rules(Registry& registry) {
  paddle::add(registry, {"nms"}, nms);
  paddle::add(registry, {"bipartite_match"}, bipartite_match);
  paddle::add(registry, {"distribute_fpn_proposals"}, distribute_fpn_proposals);
  paddle::add(registry, {"yolo_box_head"}, yolo_box_head);
}

}  // namespace symshape::unary_boxes
