// Loss functions.
#include <bit>

#include "common/cost.hpp"
#include "common/expect.hpp"
#include "common/indexing.hpp"
#include "common/paddle.hpp"
#include "common/paddle_empty.hpp"
#include "symshape/rules/axes.hpp"

namespace symshape::rnn_loss_losses {
namespace {

// Every operand and every result has the input's shape.
void pointwise_loss(Op& op) {
  const Value x = op.input(0);
  for (int64_t index = 0; index < op.output_count(); ++index) op.set_optional_output(index, x.like());
  require_shape(op, op.input(1), x.shape(), "the input and the label must have the same shape");
  require_optional_shape(op, op.input(2), x.shape(), "the weight must have the input's shape");
}

void column_loss(Op& op) {
  const Shape x = op.input(0).with_rank(2);
  op.require(x[1] == 1, "the input must have one column");
  require_shape(op, op.input(1), x, "the input and the label must have the same shape");
  op.set_output(0, x, op.input(0).dtype());
}

void kldiv_loss(Op& op) {
  const Value x = op.input(0);
  const std::string_view reduction = op.attr("reduction").text("mean");
  op.require(reduction == "none" || reduction == "mean" || reduction == "batchmean" || reduction == "sum",
             "reduction must be 'none', 'mean', 'batchmean' or 'sum'");
  op.set_output(0, reduction == "none" ? x.like() : Value::tensor({}, x.dtype()));
  require_shape(op, op.input(1), x.shape(), "the input and the label must have the same shape");
}

void identity_loss(Op& op) {
  constexpr int64_t kNoReduction = 2;
  const int64_t reduction = op.attr("reduction").integer(1);
  op.require(reduction >= 0 && reduction <= kNoReduction, "reduction must be 0 (sum), 1 (mean) or 2 (none)");
  op.set_output(0, reduction == kNoReduction ? op.input(0).like() : Value::tensor({}, op.input(0).dtype()));
}

// Labels that equal ignore_index are not looked up.
void require_labels(Op& op, Dim classes) {
  moving::require_indices(op, moving::unverified(op.input(1)), {classes}, false, moving::Negatives::refused);
}

// The input is [N, classes] or [N, classes, H, W].
void nll_loss(Op& op) {
  const DType dtype = op.input(0).dtype();
  const bool reduces = op.attr("reduction").text("mean") != "none";
  op.set_output(0, reduces ? Value::tensor({}, dtype) : Value::unranked(dtype));
  op.set_optional_output(1, {}, dtype);
  const Shape x = op.input(0).shape(), label = op.input(1).with_rank_at_least(1);
  op.require(x.size() == 2 || x.size() == 4, "the input must have rank 2 or 4");
  require_same_shape(op, x.without(1), x.size() == 2 ? label.slice(0, 1) : label,
                     "the label must have the input's shape without the classes");
  require_optional_shape(op, op.input(2), {x[1]}, "the weight must have one entry for each class");
  if (!reduces) op.set_output(0, x.without(1), dtype);
  require_labels(op, x[1]);
}

void cross_entropy_with_softmax(Op& op) {
  const Value input = op.input(0);
  op.set_output(0, input.like());
  op.set_output(1, Value::unranked(input.dtype()));
  const Shape logits = input.shape();
  const int64_t axis = normalize_axis(op, op.attr("axis").integer(-1), logits.size());
  op.require(axis == logits.size() - 1 || op.attr("numeric_stable_mode").flag(true),
             "only numeric_stable_mode takes an axis other than the last");
  const Shape loss = logits.with(axis, 1);
  op.set_output(1, loss, input.dtype());
  require_same_shape(op, op.input(1).with_rank_at_least(logits.size()).slice(0, logits.size()),
                     op.attr("soft_label").flag(false) ? logits : loss,
                     "the label must have the input's shape, with 1 on the axis unless it is soft");
  if (!op.attr("soft_label").flag(false)) require_labels(op, logits[axis]);
}

void margin_cross_entropy(Op& op) {
  const Shape logits = op.input(0).with_rank(2);
  op.set_output(0, logits, op.input(0).dtype());
  op.set_output(1, {logits[0], 1}, op.input(0).dtype());
  op.require(op.input(1).with_rank_at_least(1)[0] == logits[0], "there must be one label for each row");
}

// Without a table of paths, the classes are the leaves of a complete binary tree.
void hsigmoid_loss(Op& op) {
  const Dim batch = op.input(0).with_rank(2)[0];
  const DType dtype = op.input(0).dtype();
  const Value paths = op.input(4);
  const Dim depth = paths.present()
                        ? paths.with_rank(2)[1]
                        : Dim(std::bit_width(static_cast<uint64_t>(*positive_attr(op, "num_classes").constant() - 1)));
  op.set_output(0, {batch, 1}, dtype);
  op.set_optional_output(1, {batch, depth}, dtype);
  op.set_optional_output(2, Value::unranked(dtype));
  op.require(op.input(1).with_rank_at_least(1)[0] == batch, "there must be one label for each row");
}

void nce(Op& op) {
  const Dim batch = op.input(0).with_rank(2)[0], classes = op.input(2).with_rank(2)[0];
  op.set_output(0, {batch, 1}, op.input(0).dtype());
  op.require(classes == op.attr("num_total_classes").integer(), "the weight must have one row for each class");
  const Shape label = op.input(1).with_rank_at_least(1);
  op.require(label[0] == batch, "there must be one label for each row");
  const Shape samples{batch, (label.size() == 2 ? label[1] : 1) + op.attr("num_neg_samples").integer(10)};
  op.set_optional_output(1, samples, op.input(0).dtype());
  op.set_optional_output(2, samples, DType::int64);
  if (op.input(3).present()) op.require(op.input(3).shape()[0] == classes, "the bias must have one row for each class");
}

void require_blank_is_a_class(Op& op, Dim classes) {
  const Dim blank = op.attr("blank").integer(0);
  op.require(blank >= 0 && blank < classes, "blank must be one of the classes");
}

// With lengths, the logits are [steps, batch, classes]. Without, the sequences are joined as [steps, classes], and how
// many there are is part of the data.
void warpctc(Op& op) {
  const bool padded = op.input(2).present();
  Shape logits = op.input(0).with_rank(padded ? 3 : 2);
  for (const Dim size : logits) op.require(size >= 1, "the logits must not be empty");
  require_blank_is_a_class(op, logits[-1]);
  if (padded && op.input(1).has_rank()) {
    op.require(op.input(1).with_rank_at_least(1)[0] >= logits[1], "there must be a row of labels for each sequence");
  }
  if (!padded) logits = {unknown_size(1, logits[0]), unknown_size(1), logits[1]};
  op.set_output(0, {logits[1], 1}, op.input(0).dtype());
  op.set_optional_output(1, logits, op.input(0).dtype());
}

void warprnnt(Op& op) {
  const Shape input = op.input(0).with_rank(4);
  require_blank_is_a_class(op, input[3]);
  op.set_output(0, {input[0]}, op.input(0).dtype());
  op.set_optional_output(1, input, op.input(0).dtype());
}

// Each anchor predicts a box, its confidence and the classes.
void yolo_loss(Op& op) {
  const Shape x = op.input(0).with_rank(4), boxes = op.input(1).with_rank(3);
  const Dim anchors = op.attr("anchor_mask").integers().size();
  op.require(x[1] == anchors * (5 + positive_attr(op, "class_num")), "x must have 5 + class_num channels an anchor");
  op.require(x[2] == x[3], "x's height and width must be equal");
  op.require(boxes[2] == 4, "a box must have 4 coordinates");
  require_shape(op, op.input(2), boxes.without(2), "there must be one label for each box");
  require_optional_shape(op, op.input(3), boxes.without(2), "there must be one score for each box");
  op.set_output(0, {x[0]}, op.input(0).dtype());
  op.set_optional_output(1, x.with(1, anchors), op.input(0).dtype());
  op.set_optional_output(2, {x[0], boxes[1]}, DType::int32);
}

}  // namespace

void add_rules(Registry& registry) {
  Registry with_products = cost::stated(registry);
  paddle::add_with_twins(registry, {"bce_loss", "sigmoid_cross_entropy_with_logits"}, pointwise_loss);
  paddle::add(registry, {"huber_loss"}, pointwise_loss);
  paddle::add(registry, {"hinge_loss", "log_loss"}, column_loss);
  paddle::add(registry, {"kldiv_loss"}, kldiv_loss);
  paddle::add_with_twins(registry, {"identity_loss"}, identity_loss);
  paddle::add(registry, {"nll_loss"}, nll_loss);
  paddle::add_with_twins(registry, {"cross_entropy_with_softmax"}, cross_entropy_with_softmax);
  paddle::add(registry, {"margin_cross_entropy"}, margin_cross_entropy);
  paddle::add(with_products, {"hsigmoid_loss"}, hsigmoid_loss);
  paddle::add(with_products, {"nce"}, nce);
  paddle::add(registry, {"warpctc"}, paddle::unless_empty<warpctc, 1>);
  paddle::add(registry, {"warprnnt"}, paddle::unless_empty<warprnnt, 0>);
  paddle::add(registry, {"yolo_loss"}, paddle::unless_empty<yolo_loss, 0>);
}

}  // namespace symshape::rnn_loss_losses
