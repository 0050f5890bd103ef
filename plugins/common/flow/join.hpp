// One description for two values: the results of two branches, or the items of a list.
#pragma once

#include <optional>

#include "symshape/pack.hpp"

namespace symshape::flow {

inline bool same_description(const Value& a, const Value& b) { return a.raw().handle == b.raw().handle; }

// Gives `a` where the choice holds and `b` elsewhere. Without a choice, it gives a pattern that both fit.
class Join {
 public:
  explicit Join(std::optional<Cond> choice = std::nullopt) : choice_(choice) {}

  Value operator()(const Value& a, const Value& b) const {
    if (same_description(a, b)) return a;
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
    Value pattern = Value::absent();
    for (const Value& item : list.items()) pattern = Join().patterns(pattern, item);
    return pattern;
  }

 private:
  [[nodiscard]] Dim sizes(Dim a, Dim b) const {
    if (a.is(SYMSHAPE_VARIES) || b.is(SYMSHAPE_VARIES)) return SYMSHAPE_VARIES;
    if ((a == b).proved()) return a;
    return choice_ ? select(*choice_, a, b) : SYMSHAPE_VARIES;
  }

  [[nodiscard]] Element elements(const Element& a, const Element& b) const {
    if (!a.integer() || !b.integer()) return a.constant() && a.constant() == b.constant() ? a : Element();
    if (a.value().is(b.value())) return a;
    return choice_ ? Element(select(*choice_, a.value(), b.value())) : Element();
  }

  [[nodiscard]] Value tensors(const Value& a, const Value& b) const {
    const DType dtype = a.dtype() == b.dtype() ? a.dtype() : DType::unknown;
    if (!a.has_rank() || !b.has_rank() || a.rank() != b.rank()) return Value::unranked(dtype);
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
    return Value::pattern_list(length, patterns(pattern_of(a), pattern_of(b)));
  }

  std::optional<Cond> choice_;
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
