// Ops that read or write a tensor through indices.
#include "common/indexing.hpp"
#include "common/small_tensors.hpp"
#include "onnx/operands.hpp"

#include <cmath>

namespace symshape::onnx_indexing {
namespace {

using namespace moving;

Value gather(Op& op, const Value& x) {
  const Value indices = op.input(1);
  const int64_t axis = normalize_axis(op, op.attr("axis").integer(0), x.rank());
  require_indices(op, 1, {x.shape()[axis]});
  return gathered(x, indices, axis);
}

// The axis of GatherElements or ScatterElements, on which the indices must lie.
int64_t element_axis(Op& op, const Value& x, const Value& indices) {
  const Shape input = x.shape();
  const Shape shape = indices.with_rank(input.size());
  const int64_t axis = normalize_axis(op, op.attr("axis").integer(0), input.size());
  for (int64_t other = 0; other < input.size(); ++other) {
    if (other != axis)
      op.require(shape[other] <= input[other], "on the other axes, indices must not be larger than the data");
  }
  require_indices(op, 1, {input[axis]});
  return axis;
}

Value gather_elements(Op& op, const Value& x) {
  const Value indices = op.input(1);
  if (!x.has_rank()) return indices.like(x.dtype());
  const int64_t axis = element_axis(op, x, indices);
  return moved(x, indices.with_rank(x.rank()), along_axis(x, indices, axis));
}

Value gather_nd(Op& op, const Value& x) {
  const Value indices = op.input(1);
  const int64_t batch = op.attr("batch_dims").integer(0);
  const IndexTuples tuples(op, x, indices, batch);
  const Shape shape = tuples.picked();
  require_indices(op, 1, tuples.indexed(), is_empty(x.shape().slice(batch + tuples.indexed().size())));
  if (batch == 0) return moved(x, shape, tuples);
  // The standard wants equal batch sizes. ONNX Runtime only shares the tuples out evenly among the batches.
  const Dim batches = product(x.shape().slice(0, batch));
  if (!(batches == product(shape.slice(0, batch))).proved()) {
    require_unless(op, is_empty(shape), batches > 0 && product(indices.shape().without(-1)) % max(batches, 1) == 0,
                   "each batch of the data must have as many index tuples");
  }
  return shuffled(x, shape);
}

bool replaces(Op& op) { return op.attr("reduction").text("none") == "none"; }

void scatter_elements(Op& op) {
  const Value x = op.input(0), indices = op.input(1), updates = op.input(2);
  op.set_output(0, x.like());
  const int64_t axis = element_axis(op, x, indices);
  require_same_shape(op, indices.shape(), updates.shape(), "indices and updates must have one shape");
  if (replaces(op)) op.set_output(0, overwritten(x, updates, along_axis(x, indices, axis)));
}

void scatter_nd(Op& op) {
  const Value x = op.input(0), indices = op.input(1), updates = op.input(2);
  op.set_output(0, x.like());
  const IndexTuples tuples = scatter_tuples(op, x, indices, updates);
  require_indices(op, 1, tuples.indexed());
  if (replaces(op)) op.set_output(0, overwritten(x, updates, tuples));
}

void tensor_scatter(Op& op) {
  op.set_output(0, op.input(0).like());
  const Shape cache = op.input(0).with_rank_at_least(2), update = op.input(1).with_rank(cache.size());
  const int64_t axis = normalize_axis(op, op.attr("axis").integer(-2), cache.size());
  op.require(axis != 0, "the sequence axis must not be the batch axis");
  require_same_shape(op, cache.without(axis), update.without(axis),
                     "the update must match the cache but for its length");
  op.require(update[axis] <= cache[axis], "the update must not be longer than the cache");
  const Value starts = op.input(2);
  if (!starts.present()) return;
  op.require(starts.with_rank(1)[0] == cache[0], "there must be one write index for each batch");
  if (op.attr("mode").text("linear") == "linear") {
    require_indices(op, 2, {cache[axis] - update[axis] + 1}, false, Negatives::refused);
  }
}

void reverse_sequence(Op& op) {
  op.set_output(0, op.input(0).like());
  const Shape shape = op.input(0).with_rank_at_least(2);
  const int64_t batch = op.attr("batch_axis").integer(1), time = op.attr("time_axis").integer(0);
  op.require((batch == 0 && time == 1) || (batch == 1 && time == 0), "the batch and time axes must be 0 and 1");
  op.require(op.input(1).with_rank(1)[0] == shape[batch], "there must be one length for each batch");
  require_indices(op, 1, {shape[time] + 1}, false, Negatives::refused);
}

void one_hot(Op& op) {
  const Value values = op.input(2);
  op.set_output(0, Value::unranked(values.dtype()));
  op.require(values.with_rank(1)[0] == 2, "values must hold an off value and an on value");
  const Element given = onnx::scalar_input(op, 1, "depth must be one number");
  Dim depth = given.integer() ? given.value() : unknown_size();
  if (given.kind() == Element::Kind::real && std::abs(*given.constant()) < kSliceEnd) {
    depth = static_cast<int64_t>(*given.constant());
  }
  op.require(depth > 0, "depth must be positive");
  const int64_t axis = normalize_axis(op, op.attr("axis").integer(-1), op.input(0).rank() + 1);
  const Grid marks(values);
  const Value marked =
      small_tensors::one_hot(op.input(0), axis, depth, values.dtype(), marks.at_flat(0), marks.at_flat(1));
  op.set_output(0, marked.derived(By::pick, {values}));
}

// An index that is out of range picks row 0 here, so none is refused.
void gather_packed(Op& op) {
  const DType dtype = op.attr("output_dtype").dtype(DType::bfloat16);
  op.set_output(0, Value::unranked(dtype));
  const Shape table = op.input(0).with_rank(2).with(1, op.attr("K").integer());
  op.set_output(0, gathered(Value::tensor(table, dtype), op.input(1), 0));
}

Value torch_embedding(Op& op, const Value& weight) {
  const Shape table = weight.with_rank(2);
  require_indices(op, 1, {table[0]}, false, Negatives::refused);
  return gathered(Value::tensor(table, weight.dtype()), op.input(1), 0);
}

}  // namespace

void add_rules(Registry& registry) {
  registry.add("ai.onnx.Gather", rule<gather>);
  registry.add("ai.onnx.GatherElements", rule<gather_elements>);
  registry.add({"ai.onnx.GatherND", "com.microsoft.GatherND"}, rule<gather_nd>);
  registry.add({"ai.onnx.Scatter", "ai.onnx.ScatterElements"}, scatter_elements);
  registry.add("ai.onnx.ScatterND", scatter_nd);
  registry.add("ai.onnx.TensorScatter", tensor_scatter);
  registry.add("ai.onnx.ReverseSequence", reverse_sequence);
  registry.add("ai.onnx.OneHot", one_hot);
  registry.add("com.microsoft.GatherPacked", gather_packed);
  registry.add("com.microsoft.TorchEmbedding", rule<torch_embedding>);
}

}  // namespace symshape::onnx_indexing
