// The elements that ordering, marking and multiplying give to the small tensors that hold shapes.
#pragma once

#include <algorithm>

#include "common/grid.hpp"
#include "common/pointwise.hpp"

namespace symshape::small_tensors {

// A formula for the order of more than this would be too long to use.
inline constexpr int64_t kMaxOrderedFormulas = 4;
inline constexpr int64_t kMaxOrderedConstants = 64;

// The integers along `axis` that pass through a position, if they are few enough to order.
inline std::optional<Shape> line_through(const moving::Grid& grid, Integers position, int64_t axis, int64_t length) {
  if (length > kMaxOrderedConstants) return std::nullopt;
  Shape line;
  for (position[axis] = 0; position[axis] < length; ++position[axis]) {
    const std::optional<Dim> number = grid.at(position).integer();
    if (!number || (!number->constant() && length > kMaxOrderedFormulas)) return std::nullopt;
    line.push_back(*number);
  }
  return line;
}

// Which of two equal numbers comes first.
enum class Ties { earlier, later, either };

struct Order {
  bool descending = false;
  Ties ties = Ties::earlier;
};

// Where the number with this rank stands in the line.
inline Element place_of_rank(const Shape& line, int64_t rank, Order order) {
  Dim place = 0;
  for (int64_t index = 1; index < line.size(); ++index) {
    Dim ahead = 0;
    for (int64_t other = 0; other < line.size(); ++other) {
      if (other == index) continue;
      const Dim lead = order.descending ? line[other] - line[index] : line[index] - line[other];
      if (order.ties == Ties::either && !(lead != 0).proved()) return {};
      ahead += select((other < index) != (order.ties == Ties::later) ? lead >= 0 : lead > 0, 1, 0);
    }
    place = select(ahead == rank, index, place);
  }
  return place;
}

inline Element number_of_rank(const Shape& unordered, int64_t rank, Order order) {
  Shape line = unordered;
  for (int64_t next = 0; next <= rank; ++next) {
    for (int64_t other = next + 1; other < line.size(); ++other) {
      const Dim least = min(line[next], line[other]), greatest = max(line[next], line[other]);
      line[next] = order.descending ? greatest : least;
      line[other] = order.descending ? least : greatest;
    }
  }
  return line[rank];
}

// The first `count` of x in order along a normalised axis: their numbers or their places, as `pick` has it.
inline Value ordered(const Value& x, int64_t axis, Dim count, Order order, DType dtype,
                     Element (*pick)(const Shape&, int64_t, Order)) {
  const Shape shape = x.shape().with(axis, count);
  if (!x.has_elements() || !x.small_size() || !is_integer(x.dtype())) return Value::tensor(shape, dtype);
  const moving::Grid grid(x);
  return moving::tabulate(shape, dtype, [&](const Integers& position) {
    const std::optional<Shape> line = line_through(grid, position, axis, *x.shape()[axis].constant());
    return line && position[axis] < line->size() ? pick(*line, position[axis], order) : Element();
  });
}

// The place of the greatest or the least along a normalised axis. `result` has the shape, with that axis or without.
inline Value arg_extreme(const Value& x, int64_t axis, Order order, const Value& result) {
  const Value places = ordered(x, axis, 1, order, result.dtype(), place_of_rank);
  return places.has_elements() ? Value::tensor(result.shape(), result.dtype(), *places.elements()) : result;
}

// `on` where a coordinate on the new axis is the index, and `off` elsewhere. Negative indices count from the end.
inline Value one_hot(const Value& indices, int64_t axis, Dim depth, DType dtype, const Element& off,
                     const Element& on) {
  Shape shape = indices.shape();
  shape.insert(axis, depth);
  const Value result = Value::tensor(shape, dtype);
  if (!indices.has_elements()) return result;
  const moving::Grid grid(indices);
  return moving::tabulate(shape, dtype, [&](const Integers& position) {
    const std::optional<Dim> index = grid.at(position.without(axis)).integer();
    return index ? numeric::choose(*index == position[axis] || *index + depth == position[axis], on, off) : Element();
  });
}

// Gives input 0 with zeros below the diagonal that lies `offset` above the main one, or else above it.
inline void set_triangle(Op& op, Dim offset, bool upper) {
  const Value x = op.input(0);
  op.set_output(0, x.like());
  op.require(x.rank() >= 2, "the input must have rank at least 2");
  if (!x.has_elements()) return;
  const moving::Grid grid(x);
  const Value kept = moving::tabulate(x.shape(), x.dtype(), [&](const Integers& position) {
    const int64_t diagonal = position[-1] - position[-2];
    return numeric::choose(upper ? offset <= diagonal : offset >= diagonal, grid.at(position), Dim(0));
  });
  op.set_output(0, kept.derived(By::pick, {x, Value::tensor({}, x.dtype(), {Dim(0)})}));
}

// The product of two vectors or matrices of integers, which has this shape.
inline Value matrix_product(const Value& a, const Value& b, const Shape& shape) {
  constexpr int64_t kMaxOperandSize = 64;
  const auto is_followed = [](const Value& x) {
    return x.has_elements() && is_integer(x.dtype()) && x.rank() <= 2 &&
           x.small_size().value_or(kMaxOperandSize + 1) <= kMaxOperandSize;
  };
  const DType dtype = a.dtype();
  if (!is_followed(a) || !is_followed(b)) return Value::tensor(shape, dtype);
  const Elements left = *a.elements(), right = *b.elements();
  const int64_t inner = *a.shape()[-1].constant(), columns = right.size() / inner;
  Elements elements = Elements::filled(left.size() / inner * columns, Dim(0));
  for (int64_t flat = 0; flat < elements.size(); ++flat) {
    for (int64_t step = 0; step < inner; ++step) {
      const Element term =
          numeric::multiply(left[flat / columns * inner + step], right[step * columns + flat % columns], dtype);
      elements[flat] = numeric::add(elements[flat], term, dtype);
    }
  }
  return pointwise::with_elements(shape, dtype, elements);
}

}  // namespace symshape::small_tensors
