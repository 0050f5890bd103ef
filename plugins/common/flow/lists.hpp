// Lists that grow and shrink: Paddle's tensor arrays and stacks, and ONNX's sequences.
// Positions count from the front, and the caller requires that they are in range.
#pragma once

#include "common/flow/join.hpp"
#include "common/moving.hpp"
#include "symshape/rules/axes.hpp"
#include "symshape/rules/concat.hpp"

namespace symshape::flow {

// A list that grows past this is described by a pattern, so that filling it takes linear time.
inline constexpr int64_t kMaxListedItems = 1024;

// The position, if it is a constant below `count` in a list that has its items.
inline std::optional<int64_t> listed_position(const Value& list, Dim position, Dim count) {
  const Bounds bounds = position.bounds();
  const bool listed = list.has_items() && bounds.lower == bounds.upper && (position >= 0 && position < count).proved();
  return listed ? std::optional(bounds.lower) : std::nullopt;
}

// Counts a negative position from the end.
inline Dim from_front(Dim position, Dim length) {
  return (position >= 0).proved() ? position : select(position < 0, position + length, position);
}

// A list of this length, each item of which is one of `list`'s or is `item`, if that is present.
inline Value resized(const Value& list, Dim length, const Value& item = Value::absent()) {
  const Value pattern = Join().patterns(Join::pattern_of(list), item);
  return pattern.present() ? Value::pattern_list(length, pattern) : list;
}

inline Value item_at(const Value& list, Dim position) {
  if (const std::optional<int64_t> index = listed_position(list, position, list.length())) return list.items()[*index];
  const auto [others, last] = Join::ends_of(list);
  if (!last.present()) return Value::unknown();
  if (!others.present() || same_description(others, last)) return instance_of(last);
  return either(position == list.length() - 1, instance_of(last), instance_of(others));
}

inline Value with_inserted(const Value& list, Dim position, const Value& item) {
  const Dim length = list.length() + 1;
  const std::optional<int64_t> index = listed_position(list, position, length);
  if (!index || !(length <= kMaxListedItems).proved()) {
    const bool appends = (position == list.length()).proved();
    return appends ? Join::list_of(length, {Join::pattern_of(list), item}) : resized(list, length, item);
  }
  List<Value> items = list.items();
  items.insert(*index, item);
  return Value::list(items);
}

inline Value with_appended(const Value& list, const Value& item) { return with_inserted(list, list.length(), item); }

inline Value with_erased(const Value& list, Dim position) {
  const std::optional<int64_t> index = listed_position(list, position, list.length());
  return index ? Value::list(list.items().without(*index), list.dtype()) : resized(list, list.length() - 1);
}

// The same list with each tensor's elements forgotten.
inline Value without_elements(const Value& list) {
  if (!list.has_items()) return Value::pattern_list(list.length(), list.pattern().like());
  List<Value> items = list.items();
  for (Value& item : items) item = item.like();
  return Value::list(items, list.dtype());
}

using Concatenation = Shape (*)(Op&, const List<Shape>&, int64_t axis);

// Gives output 0: the items joined along an axis, which is a new one if `stack` is set.
inline void concatenate_items(Op& op, const Value& list, int64_t axis, bool stack, Concatenation concatenate) {
  const Dim length = list.length();
  op.require(length >= 1, "the list must not be empty");
  op.set_output(0, Value::unranked(list.dtype()));
  const auto part = [&](const Value& item) {
    Shape shape = item.shape();
    if (stack) shape.insert(axis, 1);
    return shape;
  };
  List<Shape> parts;
  if (list.has_items()) {
    for (const Value& item : list.items()) parts.push_back(part(item));
    const Shape shape = concatenate(op, parts, axis);
    return op.set_output(0, moving::joined(moving::items_of(list), shape, normalize_axis(op, axis, shape.size())));
  }
  // All the items but the last make one part.
  const auto [others, last_pattern] = Join::ends_of(list);
  const Value last = instance_of(last_pattern);
  Shape front = part(either(length > 1, instance_of(others), last));
  front[axis] = part(instance_of(others))[axis] * (length - 1);
  Shape shape = concatenate(op, {front, part(last)}, axis);
  if (part(others)[axis].is(SYMSHAPE_VARIES)) shape[axis] = unknown_size();
  op.set_output(0, shape, list.dtype());
}

}  // namespace symshape::flow
