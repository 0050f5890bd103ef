// The bookkeeping that training and compilation leave in a program: loss scaling, numeric checks and markers.
#include "common/cost.hpp"
#include "common/flow/lists.hpp"
#include "common/paddle.hpp"

namespace symshape::multiary_training {
namespace {

void check_finite(Op& op) {
  op.set_output(0, flow::without_elements(op.input(0)));
  op.set_output(1, {1}, DType::boolean);
}

void update_loss_scaling(Op& op) {
  op.set_output(0, flow::without_elements(op.input(0)));
  op.set_output(1, {1}, op.input(2).dtype());
  op.set_output(2, {1}, DType::int32);
  op.set_output(3, {1}, DType::int32);
}

// The counts of NaNs, infinities and zeros, and the largest, smallest and mean values.
void check_numerics(Op& op) {
  op.set_output(0, {3}, DType::int64);
  op.set_output(1, {3}, DType::float32);
}

void accuracy_check(Op& op) { op.set_output(0, op.input(0).like(DType::boolean)); }

// Alignment pads each tensor, by an amount that can depend on the device.
void coalesce(Op& op) {
  op.set_output(0, flow::without_elements(op.input(0)));
  Dim total = 0;
  for (const Value& tensor : op.input(0).items()) total += product(tensor.shape());
  op.set_output(1, {op.attr("use_align").flag(true) ? unknown_size(total) : total}, op.attr("dtype").dtype());
}

void fusion_marker(Op& op) { op.set_output(0, {}, DType::boolean); }

// Its shapes come from a Python function that the file only names.
void facade(Op& op) {
  op.set_output(0, Value::list(List<Value>::filled(op.attr("num_outputs").integer(), Value::unranked(DType::unknown))));
}

}  // namespace

void add_rules(Registry& registry) {
  Registry with_products = cost::stated(registry);
  paddle::add_with_twins(registry, {"check_finite_and_unscale"}, check_finite);
  paddle::add_with_twins(registry, {"update_loss_scaling"}, update_loss_scaling);
  paddle::add(registry, {"check_numerics"}, check_numerics);
  paddle::add(registry, {"accuracy_check"}, accuracy_check);
  paddle::add_with_twins(registry, {"coalesce_tensor"}, coalesce);
  paddle::add(registry, {"ap_trivial_fusion_begin", "ap_trivial_fusion_end"}, fusion_marker);
  paddle::add(with_products, {"ap_facade"}, facade);
}

}  // namespace symshape::multiary_training
