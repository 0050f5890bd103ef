// Ops that write into a copy of their first operand through indices.
#include "common/paddle_indexing.hpp"

namespace symshape::unary_scattering {
namespace {

using namespace moving;

void scatter(Op& op) {
  const Value x = op.input(0), index = op.input(1), updates = op.input(2);
  op.set_output(0, x.like());
  const Shape shape = x.with_rank_at_least(1), rows = index.shape();
  op.require(rows.size() <= 2, "the index must have rank 2 at most");
  if (rows.size() == 2) op.require(rows[1] == 1, "an index of rank 2 must have one column");
  const Shape given = updates.with_rank(rows.empty() ? shape.size() - 1 : shape.size());
  const Cond unchecked = is_empty(shape) || is_empty(rows) || is_empty(given);
  require_indices(op, 1, {shape[0]}, unchecked, paddle::negative_indices(op));
  if (rows.empty()) return;
  if (paddle::written_before_3(op)) op.require(rows[0] == given[0], "there must be just one update for each index");
  require_unless(op, unchecked, rows[0] <= given[0], "there must be an update for each index");
  for (int64_t axis = 1; axis < shape.size(); ++axis) {
    require_unless(op, unchecked, given[axis] == shape[axis], "the updates' rows must have the shape of the input's");
  }
  if (!op.attr("overwrite").flag(true)) return;
  const Grid picks(index);
  op.set_output(0, overwritten(x, updates, [&](const Integers& position) {
                  return position.with(
                      0, rows[0].is(given[0]) ? coordinate(picks.at_flat(position[0]), shape[0]) : kNowhere);
                }));
}

void scatter_nd_add(Op& op) {
  const Value x = op.input(0), index = op.input(1);
  op.set_output(0, x.like());
  require_indices(op, 1, scatter_tuples(op, x, index, op.input(2)).indexed(), is_empty(x.shape()),
                  paddle::negative_indices(op));
}

// The kernel compares no shapes; Python broadcasts the operands before it.
void put_along_axis(Op& op) {
  const Value x = op.input(0), indices = op.input(1), values = op.input(2);
  op.set_output(0, x.like());
  const int64_t axis = normalize_axis(op, op.attr("axis").integer(), x.rank());
  require_indices(op, 1, {x.shape()[axis]}, is_empty(x.shape()));
  const Shape shape = indices.shape(), given = values.shape();
  const bool paired = shape.size() == x.rank() && std::equal(shape.begin(), shape.end(), given.begin(), given.end(),
                                                             [](Dim a, Dim b) { return a.is(b); });
  if (paired && op.attr("reduce").text("assign") == "assign")
    op.set_output(0, overwritten(x, values, along_axis(x, indices, axis)));
}

// Their attributes describe strides in memory, which say nothing about the shape.
void index_elementwise_put(Op& op) { op.set_output(0, op.input(0).like()); }

}  // namespace

void add_rules(Registry& registry) {
  paddle::add_with_twins(registry, {"scatter"}, scatter);
  paddle::add(registry, {"scatter_nd_add"}, scatter_nd_add);
  paddle::add_with_twins(registry, {"put_along_axis"}, put_along_axis);
  paddle::add_with_twins(registry, {"index_elementwise_put", "index_elementwise_put_with_tensor"},
                         index_elementwise_put);
}

}  // namespace symshape::unary_scattering
