// The elements of small tensors by position, for the ops that move them without changing them.
#pragma once

#include <optional>
#include <utility>

#include "symshape/pack.hpp"

namespace symshape::moving {

// In a position, a coordinate that is not known.
inline constexpr int64_t kNowhere = -1;

// The sizes of a shape that is constant and small enough for its elements to be tracked.
inline std::optional<Integers> small_sizes(const Shape& shape) {
  Integers sizes;
  sizes.reserve(shape.size());
  int64_t count = 1;
  for (const Dim size : shape) {
    const Bounds bounds = size.bounds();
    if (bounds.lower != bounds.upper || bounds.lower < 0 || bounds.lower > SYMSHAPE_MAX_ELEMENTS) return std::nullopt;
    count *= bounds.lower;
    if (count > SYMSHAPE_MAX_ELEMENTS) return std::nullopt;
    sizes.push_back(bounds.lower);
  }
  return sizes;
}

// Visits every position in row-major order.
template <class Visit>
void for_each_position(const Integers& sizes, Visit visit) {
  for (const int64_t size : sizes) {
    if (size == 0) return;
  }
  Integers position = Integers::filled(sizes.size(), 0);
  for (int64_t axis = 0; axis >= 0;) {
    visit(std::as_const(position));
    for (axis = sizes.size() - 1; axis >= 0 && ++position[axis] == sizes[axis]; --axis) position[axis] = 0;
  }
}

// The place of a position in row-major order, or kNowhere if it lies outside.
inline int64_t flat_index(const Integers& sizes, const Integers& position) {
  if (position.size() != sizes.size()) return kNowhere;
  int64_t flat = 0;
  for (int64_t axis = 0; axis < sizes.size(); ++axis) {
    if (position[axis] < 0 || position[axis] >= sizes[axis]) return kNowhere;
    flat = flat * sizes[axis] + position[axis];
  }
  return flat;
}

// The coordinate that an index picks on an axis of `size`, counting from the end if it is negative.
inline int64_t coordinate(const Element& index, Dim size) {
  const std::optional<int64_t> number = index.integer() ? index.value().constant() : std::nullopt;
  if (!number) return kNowhere;
  return *number >= 0 ? *number : *number + size.constant().value_or(0);
}

// Any tensor's elements. Those that are not tracked, or lie outside it, read as unknown.
class Grid {
 public:
  explicit Grid(const Value& tensor) : fill_(tensor.fill()) {
    if (fill_ || !tensor.has_elements()) return;
    sizes_ = *small_sizes(tensor.shape());
    elements_ = *tensor.elements();
  }

  [[nodiscard]] Element at(const Integers& position) const { return at_flat(flat_index(sizes_, position)); }
  [[nodiscard]] Element at_flat(int64_t flat) const {
    return flat >= 0 && flat < elements_.size() ? elements_[flat] : fill_.value_or(Element());
  }

 private:
  std::optional<Element> fill_;
  Integers sizes_;
  Elements elements_;
};

// A tensor with `element(position)` at each position, if it is small.
template <class ElementAt>
Value tabulate(const Shape& shape, DType dtype, ElementAt element) {
  const std::optional<Integers> sizes = small_sizes(shape);
  if (!sizes) return Value::tensor(shape, dtype);
  Elements elements;
  for_each_position(*sizes, [&](const Integers& position) { elements.push_back(element(position)); });
  return Value::tensor(to_shape(*sizes), dtype, elements);
}

// A tensor of `shape` with x's dtype, and its fill if it has one.
inline Value filled_as(const Value& x, const Shape& shape) {
  const std::optional<Element> fill = x.fill();
  return fill ? Value::tensor(shape, x.dtype(), {*fill}) : Value::tensor(shape, x.dtype());
}

// A tensor of `shape` made of x's elements, in an order that is not followed.
inline Value shuffled(const Value& x, const Shape& shape) { return filled_as(x, shape).derived(By::pick, {x}); }

// Likewise, where `source(position)` is the position in x that an element comes from. It has no derivation yet.
template <class Source>
Value rearranged(const Value& x, const Shape& shape, Source source) {
  if (!x.has_elements() || x.fill()) return filled_as(x, shape);
  const Grid grid(x);
  return tabulate(shape, x.dtype(), [&](const Integers& position) { return grid.at(source(position)); });
}

template <class Source>
Value moved(const Value& x, const Shape& shape, Source source) {
  return rearranged(x, shape, source).derived(By::pick, {x});
}

// x's elements in the same order, under another shape.
inline Value reshaped(const Value& x, const Shape& shape) {
  if (!x.has_elements() || x.fill()) return filled_as(x, shape).derived(By::reshape, {x});
  const Grid grid(x);
  int64_t flat = 0;
  return tabulate(shape, x.dtype(), [&](const Integers&) { return grid.at_flat(flat++); }).derived(By::reshape, {x});
}

// x itself, for an op that passes it on.
inline Value copied(const Value& x) { return x.is_tensor() ? x.derived(By::reshape, {x}) : x; }

// A list's items, each with where its elements come from.
inline List<Value> items_of(const Value& list) {
  List<Value> items = list.items();
  if (!is_integer(list.dtype())) return items;
  for (int64_t index = 0; index < items.size(); ++index) items[index] = items[index].derived(By::item, {list}, {index});
  return items;
}

inline List<symshape_source> as_sources(const List<Value>& values) {
  return List<symshape_source>::from(values.begin(), values.end());
}

// A list of these very tensors.
inline Value listed(const List<Value>& items, DType dtype_if_empty = DType::unknown) {
  const Value list = Value::list(items, dtype_if_empty);
  return is_integer(list.dtype()) ? list.derived(By::list, as_sources(items)) : list;
}

// x after each element of `updates` is written to `target(its position)`. Runtimes do not agree on which of two
// writes to one place wins, so that element is unknown.
template <class Target>
Value overwritten(const Value& x, const Value& updates, Target target) {
  if (!x.small_size() || !updates.small_size() || !(x.has_elements() || updates.has_elements())) {
    return x.like().derived(By::pick, {x, updates});
  }
  const Integers sizes = *small_sizes(x.shape());
  const Grid source(updates);
  Elements elements = *x.elements();
  Integers writes = Integers::filled(elements.size(), 0);
  bool followed = true;
  for_each_position(*small_sizes(updates.shape()), [&](const Integers& position) {
    const int64_t flat = flat_index(sizes, target(position));
    followed = followed && flat != kNowhere;
    if (followed) elements[flat] = ++writes[flat] == 1 ? source.at(position) : Element();
  });
  return (followed ? Value::tensor(x.shape(), x.dtype(), elements) : x.like()).derived(By::pick, {x, updates});
}

// Makes a rule of a function from the first operand to the one result, which has its dtype even if the shape stays
// open.
template <Value (*result)(Op&, const Value&)>
void rule(Op& op) {
  const Value x = op.input(0);
  op.set_output(0, Value::unranked(x.dtype()));
  op.set_output(0, result(op, x));
}

// Makes a rule of one whose result is the bytes of its first operand. That is so even if its shape stays open.
template <Rule shape_rule>
void view(Op& op) {
  op.set_view(0, 0);
  shape_rule(op);
}

}  // namespace symshape::moving
