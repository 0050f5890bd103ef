// The ops that rearrange a tensor, as far as Paddle and ONNX agree on them. Each carries the elements along.
#pragma once

#include <algorithm>

#include "common/grid.hpp"
#include "common/unknown_axes.hpp"
#include "symshape/rules/concat.hpp"
#include "symshape/rules/reshape.hpp"
#include "symshape/rules/slice.hpp"

namespace symshape::moving {

// Requires `condition` except where the kernel skips its check.
inline void require_unless(Op& op, Cond skipped, Cond condition, const char* message) {
  if (!condition.proved()) op.require(skipped || condition, message);
}

inline Integers distinct_axes(Op& op, const Integers& axes, int64_t rank) {
  Integers result = normalize_axes(op, axes, rank);
  Integers uses = Integers::filled(rank, 0);
  for (const int64_t axis : result) op.require(++uses[axis] == 1, "an axis must not be named twice");
  return result;
}

// Axes that are given as an operand, if all are known. The rank of a result often does not depend on them.
inline std::optional<Integers> known_axes(const Value& operand) {
  Integers axes;
  for (const Dim axis : operand.integers()) {
    const Bounds bounds = axis.bounds();
    if (bounds.lower != bounds.upper) return std::nullopt;
    axes.push_back(bounds.lower);
  }
  return axes;
}

inline Value reshape_to(Op& op, const Value& x, Shape target, ZeroEntry zero) {
  if (x.has_rank() || x.is_list()) return reshaped(x, reshape_sizes(op, x.shape(), target, zero));
  for (Dim& entry : target) {
    if (!(entry >= (zero == ZeroEntry::literal ? 0 : 1)).proved()) entry = unknown_size();
  }
  return Value::tensor(target, x.dtype());
}

// Drops those of `axes` that have size 1. Where that depends on the sizes, the result has both cases.
inline Value without_ones(const Value& x, const Integers& axes) {
  constexpr int64_t kMostUndecided = 3;
  const Shape shape = x.shape();
  Shape kept;
  kept.reserve(shape.size());
  Integers undecided;  // places in `kept`
  for (int64_t axis = 0; axis < shape.size(); ++axis) {
    const Cond dropped = contains(axes, axis) ? shape[axis] == 1 : Cond(false);
    if (dropped.proved()) continue;
    if (!dropped.refuted()) undecided.push_back(kept.size());
    kept.push_back(shape[axis]);
  }
  if (undecided.size() > kMostUndecided) leave_open();
  const auto by_cases = [&](const auto& self, const Shape& sizes, int64_t count) -> Value {
    if (count == 0) return reshaped(x, sizes);
    const int64_t place = undecided[count - 1];
    return Value::either(sizes[place] == 1, self(self, sizes.without(place), count - 1), self(self, sizes, count - 1));
  };
  return by_cases(by_cases, kept, undecided.size());
}

inline Value transposed(Op& op, const Value& x, const Integers& permutation) {
  const Shape input = x.with_rank(permutation.size());
  const Integers axes = distinct_axes(op, permutation, input.size());
  Shape shape = input;
  for (int64_t axis = 0; axis < axes.size(); ++axis) shape[axis] = input[axes[axis]];
  const auto source_of = [&](const Integers& position) {
    Integers source = position;
    for (int64_t axis = 0; axis < axes.size(); ++axis) source[axes[axis]] = position[axis];
    return source;
  };
  return rearranged(x, shape, source_of).derived(By::transpose, {x}, to_shape(axes));
}

// For each axis, the slice that takes all of it.
inline List<Slice> whole_slices(const Shape& shape) {
  List<Slice> slices;
  slices.reserve(shape.size());
  for (const Dim size : shape) slices.push_back({0, size, 1});
  return slices;
}

inline Shape slice_counts(const List<Slice>& slices) {
  Shape shape;
  shape.reserve(slices.size());
  for (const Slice& slice : slices) shape.push_back(slice.count);
  return shape;
}

// Where a position in the slices lies in the whole tensor.
inline Integers position_in_whole(const List<Slice>& slices, Integers position) {
  for (int64_t axis = 0; axis < slices.size(); ++axis) {
    position[axis] = (slices[axis].first + slices[axis].step * position[axis]).constant().value_or(kNowhere);
  }
  return position;
}

inline Value sliced(const Value& x, const List<Slice>& slices) {
  Shape strides;
  strides.reserve(2 * slices.size());
  for (const Slice& slice : slices) {
    strides.push_back(slice.first);
    strides.push_back(slice.step);
  }
  const auto source_of = [&](const Integers& position) { return position_in_whole(slices, position); };
  return rearranged(x, slice_counts(slices), source_of).derived(By::slice, {x}, strides);
}

// Consecutive pieces along `axis`.
inline List<Value> pieces(const Value& x, int64_t axis, const Shape& sizes) {
  List<Slice> slices = whole_slices(x.shape());
  List<Value> result;
  result.reserve(sizes.size());
  for (const Dim size : sizes) {
    slices[axis].count = size;
    result.push_back(sliced(x, slices));
    if (result.size() < sizes.size()) slices[axis].first += size;
  }
  return result;
}

inline Value joined_elements(const List<Value>& parts, const Shape& shape, int64_t axis) {
  const DType dtype = parts[0].dtype();
  const bool any_known = std::any_of(parts.begin(), parts.end(), [](const Value& part) { return part.has_elements(); });
  const std::optional<Integers> sizes = any_known ? small_sizes(shape) : std::nullopt;
  if (!sizes || contains(*sizes, 0)) return Value::tensor(shape, dtype);
  int64_t rows = 1;
  for (const int64_t size : sizes->slice(0, axis)) rows *= size;
  List<Elements> sources;
  sources.reserve(parts.size());
  int64_t count = 0;
  for (const Value& part : parts) {
    std::optional<Elements> elements = part.elements();
    if (!elements) return Value::tensor(shape, dtype);
    count += elements->size();
    sources.push_back(std::move(*elements));
  }
  if (!product(to_shape(*sizes)).is(count)) return Value::tensor(shape, dtype);
  Elements elements;
  elements.reserve(count);
  for (int64_t row = 0; row < rows; ++row) {
    for (const Elements& source : sources) {
      const int64_t width = source.size() / rows;
      for (int64_t column = 0; column < width; ++column) elements.push_back(source[row * width + column]);
    }
  }
  return Value::tensor(to_shape(*sizes), dtype, elements);
}

// The tensors, one after the other along `axis` of `shape`. That serves stacking too, as it has the same order.
inline Value joined(List<Value> parts, const Shape& shape, int64_t axis) {
  const Value result = joined_elements(parts, shape, axis);
  for (Value& part : parts) {
    if (part.raw().rank == shape.size() - 1 && is_integer(part.dtype())) part = reshaped(part, shape.with(axis, 1));
  }
  return result.derived(By::join, as_sources(parts), {axis});
}

// x, aligned at the right and repeated to fill `shape`: both tiling and broadcasting.
inline Value repeated(const Value& x, const Shape& shape) {
  const auto source_of = [&](const Integers& position) {
    const Shape sizes = x.shape();
    Integers source = position.slice(position.size() - sizes.size());
    for (int64_t axis = 0; axis < sizes.size(); ++axis) source[axis] %= *sizes[axis].constant();
    return source;
  };
  return rearranged(x, shape, source_of).derived(By::repeat, {x});
}

// `repeats` has an entry for each axis of x, and may have more in front.
inline Value tiled(Op& op, const Value& x, const Shape& repeats) {
  const Shape input = x.shape();
  Shape shape = repeats;
  for (const Dim count : repeats) op.require(count >= 0, "repeats must not be negative");
  for (int64_t axis = -input.size(); axis < 0; ++axis) shape[axis] *= input[axis];
  return repeated(x, shape);
}

// `before` and `after` have an entry for each axis; a negative one crops. New places hold `padding`.
inline Value padded(const Value& x, const Shape& before, const Shape& after, const Element& padding) {
  const Shape input = x.with_rank(before.size());
  Shape shape = input;
  for (int64_t axis = 0; axis < shape.size(); ++axis) shape[axis] += before[axis] + after[axis];
  if (!x.has_elements() || !x.small_size()) {
    const Value result = Value::tensor(shape, x.dtype());
    if (!is_integer(x.dtype())) return result;
    const auto is_zero = [](Dim pad) { return pad.is(0); };
    if (std::all_of(before.begin(), before.end(), is_zero) && std::all_of(after.begin(), after.end(), is_zero))
      return copied(x);
    return result.derived(By::pick, {x, Value::tensor({}, x.dtype(), {padding})});
  }
  const Integers sizes = *small_sizes(input);
  const Grid grid(x);
  return tabulate(shape, x.dtype(), [&](Integers position) {
    for (int64_t axis = 0; axis < position.size(); ++axis) {
      const std::optional<int64_t> source = (position[axis] - before[axis]).constant();
      if (!source) return Element();
      position[axis] = *source;
    }
    return flat_index(sizes, position) == kNowhere ? padding : grid.at(position);
  });
}

// Likewise, where new places repeat the border, mirror the axis or wrap around it.
enum class Border { edge, reflect, wrap };

inline Value padded(const Value& x, const Shape& before, const Shape& after, Border border) {
  const Shape input = x.with_rank(before.size());
  const Shape shape = padded(x.like(), before, after, Element()).shape();
  return moved(x, shape, [&](Integers position) {
    for (int64_t axis = 0; axis < position.size(); ++axis) {
      // A negative pad crops the axis first.
      const Dim first = -min(before[axis], 0), last = input[axis] - 1 + min(after[axis], 0);
      const Dim place = position[axis] - before[axis], length = max(last - first + 1, 1);
      const Dim source = border == Border::edge      ? max(min(place, last), first)
                         : border == Border::reflect ? min(max(place, 2 * first - place), 2 * last - place)
                                                     : first + (place - first) % length;
      position[axis] = source.constant().value_or(kNowhere);
    }
    return position;
  });
}

// x with `sizes`, which ends as x's shape does, but is wider where that is 1: Paddle's one-way broadcasting.
inline Value expanded_to(Op& op, const Value& x, const Shape& sizes, Cond unchecked = false) {
  if (!x.has_rank()) return Value::tensor(sizes, x.dtype());
  const Shape input = x.shape();
  op.require(input.size() <= sizes.size(), "the target must have at least the input's rank");
  for (int64_t axis = -input.size(); axis < 0; ++axis) {
    if (input[axis].is(1) || input[axis].is(sizes[axis])) continue;
    require_unless(op, unchecked, input[axis] == sizes[axis] || input[axis] == 1, "only a size of 1 can be expanded");
  }
  return repeated(x, sizes);
}

// How many elements the diagonal has that lies `offset` above the main one.
inline Dim diagonal_length(Dim rows, Dim columns, Dim offset) {
  return max(min(rows + min(offset, 0), columns - max(offset, 0)), 0);
}

// The sizes of the other axes, then the diagonal's length.
inline Shape diagonal_shape(Op& op, const Shape& shape, int64_t offset, const Integers& plane) {
  const Integers axes = distinct_axes(op, plane, shape.size());
  return reduce_axes(op, shape, axes, false) + Shape{diagonal_length(shape[axes[0]], shape[axes[1]], offset)};
}

}  // namespace symshape::moving
