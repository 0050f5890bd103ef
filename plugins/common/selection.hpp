// Ops whose sizes depend on the data, as far as Paddle and ONNX agree on them.
#pragma once

#include <optional>

#include "common/moving.hpp"
#include "common/small_tensors.hpp"

namespace symshape::moving {

inline bool surely_nonzero(const Element& element) {
  if (element.constant()) return *element.constant() != 0;
  return element.integer() && (element.value() != 0).proved();
}

inline bool surely_zero(const Element& element) { return element.integer() && (element.value() == 0).proved(); }

// The nonzero elements among the first `limit` of a mask, in row-major order.
struct Selection {
  Dim count;
  std::optional<Integers> places;  // if all are known
};

inline Selection select_nonzero(const Value& mask, Dim limit) {
  const std::optional<int64_t> length = limit.constant();
  if (!mask.has_elements() || !mask.small_size() || !length) {
    const Element fill = mask.fill().value_or(Element());
    if (surely_zero(fill)) return {0, Integers()};
    return {surely_nonzero(fill) ? limit : unknown_size(0, limit), std::nullopt};
  }
  const Elements elements = *mask.elements();
  Integers places;
  int64_t undecided = 0;
  for (int64_t flat = 0; flat < *length; ++flat) {
    if (surely_nonzero(elements[flat])) {
      places.push_back(flat);
    } else if (!surely_zero(elements[flat])) {
      ++undecided;
    }
  }
  if (undecided > 0) return {unknown_size(places.size(), places.size() + undecided), std::nullopt};
  return {places.size(), places};
}

// What the selection keeps of `axis`.
inline Value selected(const Value& x, int64_t axis, const Selection& selection) {
  return moved(x, x.shape().with(axis, selection.count), [&](const Integers& position) {
    return position.with(axis, selection.places ? (*selection.places)[position[axis]] : kNowhere);
  });
}

inline Value flattened(const Value& x) { return reshaped(x, {x.has_rank() ? product(x.shape()) : unknown_size()}); }

// `indices`, as positions on an axis of `size` that x's elements decide.
inline Value positions_on(const Value& indices, const Value& x, Dim size) {
  return indices.derived(By::bounds, {x}, {0, size - 1});
}

// A matrix of `shape` that has, along `tuple_axis`, a position on each axis of `sizes`. x's elements decide which.
inline Value coordinate_tuples(const Value& x, const Shape& shape, int64_t tuple_axis, const Shape& sizes) {
  const Value line = Value::tensor(shape.with(tuple_axis, 1), DType::int64);
  List<Value> lines;
  for (const Dim size : sizes) lines.push_back(positions_on(line, x, size));
  return Value::tensor(shape, DType::int64).derived(By::join, as_sources(lines), {tuple_axis});
}

// The coordinates of x's nonzero elements, with those of one element along `tuple_axis` of the matrix.
inline Value nonzero_coordinates(const Value& x, int64_t tuple_axis) {
  if (!x.has_rank()) return Value::tensor(unknown_shape(2), DType::int64);
  const Shape input = x.shape();
  const Selection selection = select_nonzero(x, product(input));
  const Shape shape = Shape::filled(2, selection.count).with(tuple_axis, input.size());
  if (!selection.places) return coordinate_tuples(x, shape, tuple_axis, input);
  return tabulate(shape, DType::int64, [&](const Integers& position) {
    const int64_t axis = position[tuple_axis];
    return Element(floor_div((*selection.places)[position[1 - tuple_axis]], product(input.slice(axis + 1))) %
                   input[axis]);
  });
}

struct Distinct {
  Value values;
  Value firsts;   // where each distinct value first stands
  Value inverse;  // which of them each value of the input is
  Value counts;
};

// The distinct slices along `axis`, or the distinct elements if there is none.
inline Distinct distinct_values(Op& op, const Value& x, std::optional<int64_t> axis, DType index_dtype) {
  const Shape input = axis ? x.shape() : flattened(x).shape();
  const int64_t along = normalize_axis(op, axis.value_or(0), input.size());
  const Dim count = unknown_size(min(input[along], 1), input[along]);
  const Value per_value = Value::tensor({count}, index_dtype);
  return {shuffled(x, input.with(along, count)), positions_on(per_value, x, input[along]),
          positions_on(Value::tensor({input[along]}, index_dtype), x, count),
          per_value.derived(By::bounds, {x}, {1, input[along]})};
}

// Gives both results of a top-k or a sort: the values and their indices.
inline void set_values_and_indices(Op& op, const Value& values) {
  op.set_optional_output(0, values.like());
  op.set_optional_output(1, values.like(DType::int64));
}

// Likewise, where they are `count` of those along x's `axis`, in this order if one is promised.
inline void set_values_and_indices(Op& op, const Value& x, int64_t axis, Dim count,
                                   std::optional<small_tensors::Order> order) {
  if (x.rank() == 0) return set_values_and_indices(op, x);
  const auto result = [&](DType dtype, auto pick) {
    return small_tensors::ordered(order ? x : x.like(), axis, count, order.value_or(small_tensors::Order()), dtype,
                                  pick);
  };
  op.set_optional_output(0, result(x.dtype(), small_tensors::number_of_rank).derived(By::pick, {x}));
  op.set_optional_output(1, positions_on(result(DType::int64, small_tensors::place_of_rank), x, x.shape()[axis]));
}

}  // namespace symshape::moving
