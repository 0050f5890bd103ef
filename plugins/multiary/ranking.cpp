// Ops of recommendation and search models.
#include "common/cost.hpp"
#include "common/paddle.hpp"
#include "common/paddle_empty.hpp"

namespace symshape::multiary_ranking {
namespace {

// The first two columns are the counts of shows and clicks.
void cvm(Op& op) {
  const Shape x = op.input(0).with_rank(2);
  op.set_output(0, {x[0], op.attr("use_cvm").flag(true) ? x[1] : x[1] - 2}, op.input(0).dtype());
}

void rank_attention(Op& op) {
  const Shape x = op.input(0).with_rank(2), offsets = op.input(1).with_rank(2), weights = op.input(2).with_rank(2);
  const Dim ranks = op.attr("max_rank").integer();
  op.require(offsets[0] == x[0] && floor_div(offsets[1] - 1, 2) == ranks,
             "rank_offset must be [x's rows, 2*max_rank + 1]");
  op.require(weights[0] == ranks * ranks * x[1], "rank_param must have max_rank squared rows for each feature");
  const DType dtype = op.input(0).dtype();
  op.set_optional_output(0, {x[0], ranks * x[1]}, dtype);
  op.set_output(1, {x[0], weights[1]}, dtype);
  op.set_optional_output(2, {x[0], 1}, dtype);
}

void tdm_child(Op& op) {
  const Dim children = op.attr("child_nums").integer();
  op.require(children > 0, "child_nums must be positive");
  const Value out = Value::tensor(op.input(0).shape() + Shape{children}, op.attr("dtype").dtype());
  op.set_output(0, out);
  op.set_output(1, out);
}

void tdm_sampler(Op& op) {
  constexpr int64_t kLegacyInt32 = 2;  // the dtype is numbered as in Paddle's old program format
  const int64_t positive = op.attr("output_positive").flag(true) ? 1 : 0;
  Dim samples = 0;
  for (const Dim negatives : op.attr("neg_samples_num_list").integers()) samples += negatives + positive;
  const DType dtype = op.attr("dtype").integer(kLegacyInt32) == kLegacyInt32 ? DType::int32 : DType::int64;
  const Value out = Value::tensor({op.input(0).with_rank_at_least(1)[0], samples}, dtype);
  for (int64_t index = 0; index < 3; ++index) op.set_optional_output(index, out);
}

// Shuffles the rows, over all axes but the last.
void shuffle_batch(Op& op) {
  op.set_output(0, op.input(0).like());
  op.set_optional_output(2, {1}, DType::int64);
  op.set_optional_output(1, {product(op.input(0).with_rank_at_least(1).slice(0, -1))}, DType::int64);
}

// Keeps every class among the labels, and adds others up to num_samples.
void class_center_sample(Op& op) {
  const Dim labels = op.input(0).with_rank(1)[0];
  const Dim classes = op.attr("num_classes").integer(), samples = op.attr("num_samples").integer();
  op.require(samples > 0 && samples <= classes, "num_samples must be from 1 to num_classes");
  op.set_output(0, {labels}, op.input(0).dtype());
  op.set_output(1, {unknown_size(samples, max(samples, min(labels, classes)))}, op.input(0).dtype());
}

}  // namespace

void add_rules(Registry& registry) {
  Registry with_products = cost::stated(registry);
  paddle::add(registry, {"cvm"}, cvm);
  paddle::add(with_products, {"rank_attention"}, rank_attention);
  paddle::add(registry, {"tdm_child"}, paddle::unless_empty<tdm_child, 1>);
  paddle::add(registry, {"tdm_sampler"}, tdm_sampler);
  paddle::add(registry, {"shuffle_batch"}, shuffle_batch);
  paddle::add(registry, {"class_center_sample"}, class_center_sample);
}

}  // namespace symshape::multiary_ranking
