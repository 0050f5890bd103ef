// Totals, norms and statistics over axes, and running totals along one.
#include "common/grid.hpp"
#include "common/paddle.hpp"
#include "common/paddle_numbers.hpp"
#include "common/reduction.hpp"
#include "common/selection.hpp"
#include "common/small_tensors.hpp"

namespace symshape::unary_reductions {
namespace {

using reduction::Fold;

bool keeps_axes(Op& op) {
  for (const char* name : {"keepdim", "keepdims", "keep_dim"}) {
    if (op.attr(name).present()) return op.attr(name).flag();
  }
  return false;
}

// No axes means all of them.
Value over_axes(Op& op, Fold fold, const Value& x, const Integers& axes) {
  if (axes.empty()) return reduction::reduce_all(op, fold, x, keeps_axes(op));
  if (!x.has_rank()) return x.like();
  Integers distinct;
  for (const int64_t axis : axes) {
    const int64_t normal = paddle::axis_of(op, axis, x.rank());
    op.require(!contains(distinct, normal), "an axis must not be named twice");
    distinct.push_back(normal);
  }
  return reduction::reduce(op, fold, x, x.rank() == 0 ? Integers() : distinct, keeps_axes(op));
}

// From the second operand, for the ops that have one.
std::optional<Integers> named_axes(Op& op) {
  return op.input(1).present() ? reduction::constant_axes(op.input(1)) : op.attr("axis").integers({});
}

Value over_named_axes(Op& op, Fold fold, const Value& x) {
  const std::optional<Integers> axes = named_axes(op);
  return axes ? over_axes(op, fold, x, *axes) : reduction::reduce_unknown_axes(op, x, op.input(1), keeps_axes(op));
}

template <Fold fold>
void reduce(Op& op) {
  op.set_output(0, reduction::with_extreme(op, fold, over_named_axes(op, fold, op.input(0))));
}

template <Fold fold>
void reduce_truth(Op& op) {
  op.set_output(0, over_named_axes(op, fold, pointwise::cast(op.input(0), DType::boolean)));
}

template <Fold fold>
void reduce_unless_all(Op& op) {
  if (!op.attr("reduce_all").flag(false)) return reduce<fold>(op);
  op.set_output(0, over_axes(op, fold, op.input(0), {}));
}

void sum(Op& op) {
  const DType own = op.input(0).dtype(), wide = paddle::sum_dtype(own);
  const bool widens = wide != own && !(paddle::written_before_3(op) && paddle::written_before(op, 2, 3));
  const DType dtype = paddle::dtype_or(op, widens ? wide : own);
  op.set_output(0, over_named_axes(op, Fold::sum, pointwise::cast(op.input(0), dtype)));
}

template <Fold fold>
void extreme(Op& op) {
  reduce<fold>(op);
  const std::optional<Integers> axes = named_axes(op);
  const Shape x = op.input(0).shape();
  if (!axes || x.empty()) return;
  for (const int64_t axis : axes->empty() ? all_axes(x.size()) : *axes) {
    op.require(x[axis] >= 1, "a reduced axis must not be empty");
  }
}

void to_scalar(Op& op) { op.set_output(0, reduction::reduce_all(op, Fold::other, op.input(0), false)); }

void squared_l2_norm(Op& op) { op.set_output(0, {1}, op.input(0).like().dtype()); }

void p_norm(Op& op) {
  const Value x = op.input(0);
  const Integers axes = op.attr("asvector").flag(false) ? Integers() : Integers{op.attr("axis").integer(-1)};
  op.set_output(0, over_axes(op, Fold::other, x, axes));
}

void arg_extreme(Op& op) {
  const Value x = op.input(0).like(paddle::dtype_or(op, DType::int64));
  const auto set = [&](const Value& result, const Value& source, int64_t axis) {
    const Value places = small_tensors::arg_extreme(source, axis, {op.name().ends_with("max")}, result);
    op.set_output(0, moving::positions_on(places, op.input(0), source.shape()[axis]));
  };
  const auto flat = [&] { return moving::reshaped(op.input(0), {pointwise::element_count(x)}); };
  if (op.attr("flatten").flag(false)) return set(over_axes(op, Fold::other, x, {}), flat(), 0);
  if (x.has_rank() && x.rank() == 0 && keeps_axes(op)) return set(Value::tensor({1}, x.dtype()), flat(), 0);
  const bool is_named = op.input(1).present();
  const std::optional<Integers> axes =
      is_named ? reduction::constant_axes(op.input(1)) : Integers{op.attr("axis").integer()};
  const Value result = is_named ? over_named_axes(op, Fold::other, x) : over_axes(op, Fold::other, x, *axes);
  const bool has_axis = x.has_rank() && x.rank() > 0 && axes && axes->size() == 1;
  has_axis ? set(result, op.input(0), normalize_axis(op, (*axes)[0], x.rank())) : op.set_output(0, result);
}

void pick_over(Op& op, const Integers& axes) {
  const Value values = over_axes(op, Fold::other, op.input(0), axes);
  op.set_output(0, values);
  op.set_output(1, values.like(DType::int64));
}

// The value that has some place among those along an axis, which must hold at least `count`.
void pick_along(Op& op, int64_t axis, int64_t count, const char* message) {
  pick_over(op, {axis});
  const Shape x = op.input(0).shape();
  op.require((x.empty() ? Dim(1) : x[axis]) >= count, message);
}

void mode(Op& op) { pick_along(op, op.attr("axis").integer(-1), 1, "the axis must not be empty"); }

void kthvalue(Op& op) {
  const int64_t k = op.attr("k").integer(1);
  op.require(k >= 1, "k must be positive");
  pick_along(op, op.attr("axis").integer(-1), k, "the axis must have at least k elements");
}

void extreme_with_index(Op& op) {
  if (op.attr("flatten").flag(false)) return pick_over(op, {});
  pick_along(op, op.attr("dim").integer(), 1, "the axis must not be empty");
}

// An average of the two middle values has both their indices.
void median(Op& op) {
  const Value values = over_named_axes(op, Fold::other, op.input(0));
  op.set_output(0, values);
  op.set_output(1, values.like(DType::int64));
  if (op.attr("mode").text("avg") == "avg") op.set_output(1, values.shape() + Shape{2}, DType::int64);
}

void running_total(Op& op, Fold fold, std::optional<int64_t> axis) {
  Value x = op.input(0);
  if (op.attr("flatten").flag(false)) x = moving::reshaped(x, {pointwise::element_count(x)});
  if (!axis || !x.has_rank()) return op.set_output(0, x.like());
  const reduction::Direction direction{op.attr("exclusive").flag(false), op.attr("reverse").flag(false)};
  reduction::set_scan(op, fold, x, paddle::axis_of(op, *axis, x.rank()), direction);
}

void cumsum(Op& op) { running_total(op, Fold::sum, paddle::integer_argument(op, 1, "axis").constant()); }
void cumprod(Op& op) { running_total(op, Fold::product, op.attr("dim").integer()); }
void logcumsumexp(Op& op) { running_total(op, Fold::other, op.attr("axis").integer(-1)); }

void running_extreme(Op& op) {
  running_total(op, Fold::other, op.attr("axis").integer(-1));
  op.set_output(1, op.input(0).like(paddle::dtype_or(op, DType::int64)));
}

}  // namespace

void add_rules(Registry& registry) {
  paddle::add(registry, {"sum", "nansum"}, sum);
  paddle::add(registry, {"prod"}, reduce_unless_all<Fold::product>);
  paddle::add(registry, {"frobenius_norm", "logsumexp"}, reduce_unless_all<Fold::other>);
  paddle::add(registry, {"max"}, extreme<Fold::max>);
  paddle::add(registry, {"min"}, extreme<Fold::min>);
  paddle::add(registry, {"amax"}, reduce<Fold::max>);
  paddle::add(registry, {"amin"}, reduce<Fold::min>);
  paddle::add(registry, {"mean"}, reduce<Fold::mean>);
  paddle::add(registry, {"all"}, reduce_truth<Fold::all>);
  paddle::add(registry, {"any"}, reduce_truth<Fold::any>);
  paddle::add(registry, {"std", "var", "variance"}, reduce<Fold::other>);
  paddle::add(registry, {"mean_all", "l1_norm", "l1_norm_"}, to_scalar);
  paddle::add(registry, {"squared_l2_norm"}, squared_l2_norm);
  paddle::add(registry, {"p_norm"}, p_norm);
  paddle::add(registry, {"argmax", "argmin"}, arg_extreme);
  paddle::add(registry, {"max_with_index", "min_with_index"}, extreme_with_index);
  paddle::add(registry, {"mode"}, mode);
  paddle::add(registry, {"kthvalue"}, kthvalue);
  paddle::add(registry, {"median", "nanmedian"}, median);
  paddle::add_with_twins(registry, {"cumsum"}, cumsum);
  paddle::add_with_twins(registry, {"cumprod"}, cumprod);
  paddle::add(registry, {"logcumsumexp"}, logcumsumexp);
  paddle::add(registry, {"cummax", "cummin"}, running_extreme);
}

}  // namespace symshape::unary_reductions
