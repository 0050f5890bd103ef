// Paddle's if and ONNX's If.
#pragma once

#include <string>

#include "common/flow/join.hpp"

namespace symshape::flow {

// A tensor's one element. It is open if that is not known, even for an unknown rank.
inline Dim scalar_integer(const Value& tensor) {
  const std::optional<Dim> integer = tensor.scalar().integer();
  return integer ? *integer : unknown_integer();
}

// Whether a tensor's one element is nonzero.
inline Cond truth(const Value& flag) {
  const Element element = flag.scalar();
  if (element.integer()) return element.value() != 0;
  return element.constant() ? Cond(*element.constant() != 0) : unknown_size(0, 1) == 1;
}

// Likewise, for an op's own operand.
inline Cond condition_operand(Op& op, const Value& flag) {
  if (flag.has_rank()) op.require(product(flag.shape()) == 1, "the condition must have one element");
  return truth(flag);
}

inline Value flag_value(Cond condition, const Shape& shape = {}) {
  return Value::tensor(shape, DType::boolean, {Element(select(condition, 1, 0))});
}

inline void expect_yields(Op& op, const RegionResult& region, int64_t count) {
  if (region.can_run && region.yields.size() != count) {
    op.reject("a region must yield " + std::to_string(count) + " values, not " + std::to_string(region.yields.size()));
  }
}

// Output i gets values[i], if the model takes it.
inline void set_outputs(Op& op, const List<Value>& values) {
  for (int64_t index = 0; index < values.size(); ++index) op.set_optional_output(index, values[index]);
}

// Of the latest pass over a region.
inline void runs_once_if(Op& op, Cond condition) {
  if (op.wants_cost()) op.set_region_runs(select(condition, 1, 0));
}

inline RegionResult infer_branch(Op& op, int64_t region, Cond condition) {
  RegionResult result = op.infer_region(region, condition);
  runs_once_if(op, condition);
  return result;
}

// Sets the outputs, and gives them.
inline List<Value> infer_branches(Op& op, int64_t then_region, int64_t else_region) {
  const Cond condition = condition_operand(op, op.input(0));
  const RegionResult taken = infer_branch(op, then_region, condition);
  const RegionResult other = infer_branch(op, else_region, !condition);
  expect_yields(op, taken, op.output_count());
  expect_yields(op, other, op.output_count());
  if (!taken.can_run || !other.can_run) {
    const RegionResult& only = taken.can_run ? taken : other;
    op.require(only.can_run, "neither branch can run");
    op.require(taken.can_run ? condition : !condition, "the other branch can never run");
    op.require(only.needs, "the branch that runs must be able to");
    set_outputs(op, only.yields);
    return only.yields;
  }
  op.require(taken.needs || other.needs, "one of the branches must be able to run");
  List<Value> results = taken.yields;
  for (int64_t index = 0; index < results.size(); ++index)
    results[index] = either(condition, results[index], other.yields[index]);
  set_outputs(op, results);
  return results;
}

}  // namespace symshape::flow
