// Ops that pass a tensor on, between buffers, devices or processes, and those that measure one.
#include "common/grid.hpp"
#include "common/paddle.hpp"
#include "common/pointwise.hpp"

namespace symshape::unary_copies {
namespace {

void identity(Op& op) {
  if (!op.input(0).present()) op.reject("input 0 is missing");
  op.set_output(0, moving::copied(op.input(0)));
}

template <DType dtype>
void shape(Op& op) {
  const Value x = op.input(0).like();
  if (!x.has_rank()) return op.set_output(0, {unknown_size()}, dtype);
  op.set_output(0, Value::tensor({x.rank()}, dtype, to_elements(x.shape())));
}

void is_empty(Op& op) {
  op.set_output(
      0, Value::tensor({}, DType::boolean, {numeric::from_condition(pointwise::element_count(op.input(0)) == 0)}));
}

// Each process brings a slice of the last axis.
void c_concat(Op& op) {
  const int64_t processes = op.attr("nranks").integer();
  op.require(processes >= 2, "nranks must be at least 2");
  op.set_output(0, Value::unranked(op.input(0).dtype()));
  const Shape x = op.input(0).with_rank_at_least(1);
  op.set_output(0, x.with(-1, x[-1] * processes), op.input(0).dtype());
}

// Equal rows are merged, and the indices that say which are no part of the type.
void merge_selected_rows(Op& op) {
  op.set_output(0, Value::unranked(op.input(0).dtype()));
  const Shape x = op.input(0).with_rank_at_least(1);
  op.set_output(0, x.with(0, unknown_size(min(x[0], 1), x[0])), op.input(0).dtype());
}

}  // namespace

void add_rules(Registry& registry) {
  paddle::add_with_twins(registry, {"assign", "c_identity"}, identity);
  paddle::add(registry, {"share_data", "share_data_", "depend", "fetch"}, moving::view<identity>);
  paddle::add(
      registry,
      {"assign_out_", "copy_to", "disable_check_model_nan_inf", "enable_check_model_nan_inf",
       "get_tensor_from_selected_rows", "memcpy", "memcpy_d2h", "memcpy_h2d", "npu_identity", "print", "shadow_feed"},
      identity);
  paddle::add_with_twins(registry, {"all_reduce", "c_allreduce_sum", "mp_allreduce_sum"}, pointwise::same_shape);
  paddle::add(registry, {"c_concat"}, c_concat);
  paddle::add(registry, {"merge_selected_rows"}, merge_selected_rows);
  paddle::add(registry, {"shape", "shape_sr"}, shape<DType::int32>);
  paddle::add(registry, {"shape64", "shape64_sr"}, shape<DType::int64>);
  paddle::add(registry, {"numel"}, pointwise::size);
  paddle::add(registry, {"is_empty"}, is_empty);
}

}  // namespace symshape::unary_copies
