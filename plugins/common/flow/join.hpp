// One description for two values: the results of two branches, or the items of a list.
#pragma once

#include <optional>

#include <algorithm>

#include "symshape/pack.hpp"

namespace symshape::flow {

inline bool same_description(const Value& a, const Value& b) { return a.raw().handle == b.raw().handle; }

// Without where the elements come from, so that it can stand for other tensors too.
inline Value description_of(const Value& value) { return Value(value.raw()); }

inline bool has_constant_shape(const Value& value) {
  if (!value.has_rank()) return false;
  const Shape shape = value.shape();
  return std::all_of(shape.begin(), shape.end(), [](Dim size) { return size.constant().has_value(); });
}

// A list's last item, and a pattern for the others. Either is absent if the list is known to have no such item.
struct Ends {
  Value others;
  Value last;
};

// Gives `a` where the choice holds and `b` elsewhere. Without a choice, it gives a pattern that both fit.
class Join {
 public:
  explicit Join(std::optional<Cond> choice = std::nullopt) : choice_(choice) {}

  // A pattern, for a `b` that occurs only where the guard holds.
  static Join under(Cond guard) {
    Join join;
    join.guard_ = guard;
    return join;
  }

  Value operator()(const Value& a, const Value& b) const {
    if (same_description(a, b)) return description_of(a);
    if (a.is_tensor() && b.is_tensor()) return tensors(a, b);
    return a.is_list() && b.is_list() ? lists(a, b) : Value::unknown();
  }

  // Of two lists' patterns, as pattern_of() gives them.
  [[nodiscard]] Value patterns(const Value& a, const Value& b) const {
    if (!a.present()) return b;
    return b.present() ? (*this)(a, b) : a;
  }

  // What all of a list's items fit. Absent if it has none.
  static Value pattern_of(const Value& list) {
    if (!list.has_items()) return list.pattern();
    return pattern_of(list.items());
  }

  static Ends ends_of(const Value& list) {
    if (!list.has_items()) {
      const auto [others, last] = list.end_patterns();
      return {others, last};
    }
    const List<Value> items = list.items();
    if (items.empty()) return {Value::absent(), Value::absent()};
    return {pattern_of(items.without(-1)), items[-1]};
  }

  static Value list_of(Dim length, const Ends& ends) {
    const Value pattern = Join().patterns(ends.others, ends.last);
    if (!ends.others.present() || same_description(pattern, ends.last)) return Value::pattern_list(length, pattern);
    return Value::uneven_list(length, pattern, ends.others, ends.last);
  }

 private:
  static Value pattern_of(const List<Value>& items) {
    Value pattern = Value::absent();
    for (const Value& item : items) pattern = Join().patterns(pattern, item);
    return pattern;
  }

  [[nodiscard]] Dim sizes(Dim a, Dim b) const {
    if (a.is(SYMSHAPE_VARIES) || b.is(SYMSHAPE_VARIES)) return SYMSHAPE_VARIES;
    if ((!guard_ || a == b).proved()) return a;
    return choice_ ? select(*choice_, a, b) : SYMSHAPE_VARIES;
  }

  [[nodiscard]] Element elements(const Element& a, const Element& b) const {
    if (!a.integer() || !b.integer()) return a.constant() && a.constant() == b.constant() ? a : Element();
    if (a.value().is(b.value())) return a;
    return choice_ ? Element(select(*choice_, a.value(), b.value())) : Element();
  }

  [[nodiscard]] Value tensors(const Value& a, const Value& b) const {
    const DType dtype = a.dtype() == b.dtype() ? a.dtype() : DType::unknown;
    if (!a.has_rank() || !b.has_rank() || a.rank() != b.rank()) {
      return choice_ ? Value::either(*choice_, a, b) : Value::unranked(dtype);
    }
    const Shape other = b.shape();
    Shape shape = a.shape();
    bool same_shape = true;
    for (int64_t axis = 0; axis < shape.size(); ++axis) {
      same_shape &= shape[axis].is(other[axis]);
      shape[axis] = sizes(shape[axis], other[axis]);
    }
    Elements joined;
    if (same_shape && dtype != DType::unknown && a.has_elements() && b.has_elements() && a.small_size()) {
      const Elements others = *b.elements();
      joined = *a.elements();
      for (int64_t index = 0; index < joined.size(); ++index) joined[index] = elements(joined[index], others[index]);
    }
    return Value::tensor(shape, dtype, joined);
  }

  [[nodiscard]] Value lists(const Value& a, const Value& b) const {
    if (a.has_items() && b.has_items() && a.length().is(b.length())) {
      const List<Value> others = b.items();
      List<Value> items = a.items();
      for (int64_t index = 0; index < items.size(); ++index) items[index] = (*this)(items[index], others[index]);
      return Value::list(items, a.dtype());
    }
    const Dim length = sizes(a.length(), b.length());
    if (length.is(SYMSHAPE_VARIES)) return Value::unknown();
    const Ends first = ends_of(a), second = ends_of(b);
    return list_of(length, {patterns(first.others, second.others), patterns(first.last, second.last)});
  }

  std::optional<Cond> choice_;
  Cond guard_ = true;
};

inline Value either(Cond choice, const Value& if_true, const Value& if_false) {
  if (choice.proved()) return if_true;
  return choice.refuted() ? if_false : Join(choice)(if_true, if_false);
}

// Some item that fits the pattern: each size that varies becomes an open one.
inline Value instance_of(const Value& pattern) {
  if (pattern.has_items()) {
    List<Value> items = pattern.items();
    for (Value& item : items) item = instance_of(item);
    return Value::list(items, pattern.dtype());
  }
  if (!pattern.has_rank()) return pattern;
  Shape shape = pattern.shape();
  bool varies = false;
  for (Dim& size : shape) {
    if (!size.is(SYMSHAPE_VARIES)) continue;
    size = unknown_size();
    varies = true;
  }
  return varies ? Value::tensor(shape, pattern.dtype()) : pattern;
}

}  // namespace symshape::flow
