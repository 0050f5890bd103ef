// Tensors and lists, as a rule sees them.
//
// An accessor that needs what is not known (a rank, a length, a constant) ends the rule and leaves the outputs
// that it has not set open. One that finds the wrong kind of value rejects the op.
#pragma once

#include <initializer_list>
#include <optional>
#include <string>

#include "symshape/pack/dtype.hpp"
#include "symshape/pack/element.hpp"

namespace symshape {

// A new open size, for one that depends on data. The bounds are inclusive.
inline Dim unknown_size() {
  const symshape_dim zero = symshape_constant(0);
  return Dim(detail::ask_host<symshape_dim>(&symshape_host::make_unknown, &zero, nullptr));
}
inline Dim unknown_size(Dim lower, std::optional<Dim> upper = std::nullopt) {
  const symshape_dim bounds[] = {lower.raw(), upper.value_or(0).raw()};
  return Dim(detail::ask_host<symshape_dim>(&symshape_host::make_unknown, &bounds[0], upper ? &bounds[1] : nullptr));
}
// Likewise, but it may be negative.
inline Dim unknown_integer() {
  return Dim(detail::ask_host<symshape_dim>(&symshape_host::make_unknown, nullptr, nullptr));
}
inline Shape unknown_shape(int64_t rank) {
  Shape shape = Shape::filled(rank, 0);
  for (Dim& size : shape) size = unknown_size();
  return shape;
}

// size * scale, taken in float32 or float64 and truncated. The scale may depend on sizes; an unknown one gives an open
// size.
inline Dim scaled_in(DType dtype, Dim size, const Element& scale) {
  const Element product =
      compute_float(SYMSHAPE_FLOAT_MULTIPLY, dtype, compute_float(SYMSHAPE_FLOAT_CONVERT, dtype, size), scale);
  const std::optional<Dim> whole = compute_float(SYMSHAPE_FLOAT_TRUNC, DType::int64, product).integer();
  return whole ? *whole : unknown_size();
}
// The twin of scale32.
inline Dim scale64(Dim size, double scale) { return scaled_in(DType::float64, size, Element::real(scale)); }

// Ends the rule; the outputs that it has not set stay open.
[[noreturn]] inline void leave_open() { detail::stop(SYMSHAPE_LEFT_OPEN); }

// The constant that a rule cannot go on without, such as an axis.
inline int64_t constant_or_leave_open(Dim dim) {
  const Bounds bounds = dim.bounds();
  if (bounds.lower != bounds.upper) leave_open();
  return bounds.lower;
}

// How a tensor's elements follow from others'. pack.h gives the sources and numbers of each way.
enum class By : int32_t {
  bounds = SYMSHAPE_BY_BOUNDS,
  steps = SYMSHAPE_BY_STEPS,
  reshape = SYMSHAPE_BY_RESHAPE,
  transpose = SYMSHAPE_BY_TRANSPOSE,
  slice = SYMSHAPE_BY_SLICE,
  repeat = SYMSHAPE_BY_REPEAT,
  join = SYMSHAPE_BY_JOIN,
  gather = SYMSHAPE_BY_GATHER,
  pick = SYMSHAPE_BY_PICK,
  sums = SYMSHAPE_BY_SUMS,
  list = SYMSHAPE_BY_LIST,
  item = SYMSHAPE_BY_ITEM,
  cast = SYMSHAPE_BY_CAST,
  negate = SYMSHAPE_BY_NEGATE,
  abs = SYMSHAPE_BY_ABS,
  floor = SYMSHAPE_BY_FLOOR,
  ceil = SYMSHAPE_BY_CEIL,
  log = SYMSHAPE_BY_LOG,
  logical_not = SYMSHAPE_BY_NOT,
  add = SYMSHAPE_BY_ADD,
  subtract = SYMSHAPE_BY_SUBTRACT,
  multiply = SYMSHAPE_BY_MULTIPLY,
  divide = SYMSHAPE_BY_DIVIDE,
  floor_divide = SYMSHAPE_BY_FLOOR_DIVIDE,
  modulo = SYMSHAPE_BY_MODULO,
  min = SYMSHAPE_BY_MIN,
  max = SYMSHAPE_BY_MAX,
  less = SYMSHAPE_BY_LESS,
  select = SYMSHAPE_BY_SELECT,
  attribute = SYMSHAPE_BY_ATTRIBUTE,
};

// Immutable, and cheap to copy. It lasts until the rule returns.
class Value {
 public:
  // `input` is its position among the op's inputs.
  explicit Value(const symshape_value& raw, int64_t input = -1)
      : raw_(raw), source_{raw.handle, input, 0}, input_(input) {}

  // `elements` is empty, has them all, or has the one that fills the tensor.
  static Value tensor(const Shape& shape, DType dtype, const Elements& elements = {}) {
    static_assert(sizeof(Dim) == sizeof(symshape_dim) && sizeof(Element) == sizeof(symshape_element));
    return make(&symshape_host::make_tensor, static_cast<symshape_dtype>(dtype), shape.size(),
                reinterpret_cast<const symshape_dim*>(shape.data()), elements.size(),
                reinterpret_cast<const symshape_element*>(elements.data()));
  }
  static Value unranked(DType dtype) {
    return make(&symshape_host::make_tensor, static_cast<symshape_dtype>(dtype), SYMSHAPE_UNKNOWN_RANK, nullptr, 0,
                nullptr);
  }
  static Value list(const List<Value>& items, DType dtype_if_empty = DType::unknown) {
    List<symshape_value> raw;
    raw.reserve(items.size());
    for (const Value& item : items) raw.push_back(item.raw_);
    return make(&symshape_host::make_list, static_cast<symshape_dtype>(dtype_if_empty), raw.size(), raw.data());
  }
  // A size in the pattern may be SYMSHAPE_VARIES.
  static Value pattern_list(Dim length, const Value& pattern) {
    return make(&symshape_host::make_pattern_list, length.raw(), &pattern.raw_);
  }
  // Likewise, with narrower patterns for the last item and for the others.
  static Value uneven_list(Dim length, const Value& pattern, const Value& others, const Value& last) {
    return make(&symshape_host::make_uneven_list, length.raw(), &pattern.raw_, &others.raw_, &last.raw_);
  }
  // One of two tensors, which may differ in rank.
  static Value either(Cond condition, const Value& if_true, const Value& if_false) {
    return make(&symshape_host::make_either, condition.raw(), &if_true.raw_, &if_false.raw_);
  }
  static Value absent() { return make(&symshape_host::make_blank, SYMSHAPE_VALUE_ABSENT); }
  static Value unknown() { return make(&symshape_host::make_blank, SYMSHAPE_VALUE_UNKNOWN); }

  [[nodiscard]] const symshape_value& raw() const { return raw_; }
  [[nodiscard]] bool present() const { return raw_.kind != SYMSHAPE_VALUE_ABSENT; }
  [[nodiscard]] bool is_tensor() const { return raw_.kind == SYMSHAPE_VALUE_TENSOR; }
  [[nodiscard]] bool is_list() const { return raw_.kind == SYMSHAPE_VALUE_LIST; }
  [[nodiscard]] DType dtype() const {
    if (!present()) reject_missing();
    return static_cast<DType>(raw_.dtype);
  }

  [[nodiscard]] bool has_rank() const { return raw_.rank >= 0; }
  [[nodiscard]] int64_t rank() const {
    expect_tensor();
    if (!has_rank()) leave_open();
    return raw_.rank;
  }
  [[nodiscard]] Shape shape() const { return Shape::from(raw_.dims, raw_.dims + rank()); }
  // Rejects any other rank. An unknown one gives that many open sizes.
  [[nodiscard]] Shape with_rank(int64_t expected) const {
    expect_tensor();
    if (!has_rank()) return unknown_shape(expected);
    if (raw_.rank != expected) reject_rank(std::to_string(expected));
    return shape();
  }
  [[nodiscard]] Shape with_rank_at_least(int64_t least) const {
    if (rank() < least) reject_rank("at least " + std::to_string(least));
    return shape();
  }
  // The same shape, or lack of one, without the elements.
  [[nodiscard]] Value like(DType dtype) const {
    expect_tensor();
    if (is_tensor() && raw_.count == 0 && static_cast<symshape_dtype>(dtype) == raw_.dtype) {
      Value same = *this;
      same.source_ = {raw_.handle, -1, 0};
      return same;
    }
    return make(&symshape_host::make_tensor, static_cast<symshape_dtype>(dtype), raw_.rank, raw_.dims, 0, nullptr);
  }
  [[nodiscard]] Value like() const { return like(dtype()); }

  // This value, with a statement of how its elements follow from the sources. It goes with the value to set_output.
  [[nodiscard]] Value derived(By way, std::initializer_list<symshape_source> sources, const Shape& numbers = {}) const {
    return derived_from(way, sources.begin(), static_cast<int64_t>(sources.size()), numbers);
  }
  [[nodiscard]] Value derived(By way, const List<symshape_source>& sources, const Shape& numbers = {}) const {
    return derived_from(way, sources.data(), sources.size(), numbers);
  }
  // So that a value can stand among the sources of another.
  operator const symshape_source&() const { return source_; }

  // How many elements a tensor has, if that is a constant small enough for them to be tracked.
  [[nodiscard]] std::optional<int64_t> small_size() const {
    if (!has_rank()) return std::nullopt;
    int64_t size = 1;
    for (int64_t axis = 0; axis < raw_.rank; ++axis) {
      const symshape_dim dim = raw_.dims[axis];
      if (dim.handle != 0 || dim.constant < 0 || dim.constant > SYMSHAPE_MAX_ELEMENTS) return std::nullopt;
      size *= dim.constant;
      if (size > SYMSHAPE_MAX_ELEMENTS) return std::nullopt;
    }
    return size;
  }
  // Whether anything is known of the elements. Ask this first, since it costs nothing.
  [[nodiscard]] bool has_elements() const { return is_tensor() && raw_.count > 0; }
  // The element that fills the whole tensor, whatever its size.
  [[nodiscard]] std::optional<Element> fill() const {
    if (!is_tensor() || raw_.count != 1) return std::nullopt;
    return Element(*raw_elements());
  }
  // All elements of a small tensor in row-major order, known or not.
  [[nodiscard]] std::optional<Elements> elements() const {
    const std::optional<int64_t> size = small_size();
    if (!size) return std::nullopt;
    if (raw_.count <= 1) return Elements::filled(*size, fill().value_or(Element()));
    const symshape_element* first = raw_elements();
    return Elements::from(first, first + raw_.count);
  }
  // The elements of a small tensor, or of a list of them, as sizes, axes or bounds. Unknown ones are open.
  [[nodiscard]] Shape integers() const {
    Shape result;
    for (const Element& element : flat_elements()) {
      const std::optional<Dim> whole = element.integer();
      result.push_back(whole ? *whole : unknown_integer());
    }
    return result;
  }
  [[nodiscard]] Dim integer() const { return only(integers()); }
  // Likewise, for what must be constant for the rule to go on.
  [[nodiscard]] Integers constants() const {
    Integers result;
    for (const Dim integer : integers()) result.push_back(constant_or_leave_open(integer));
    return result;
  }
  [[nodiscard]] int64_t constant() const { return only(constants()); }
  // The one element of a tensor that must have just one.
  [[nodiscard]] Element scalar() const {
    expect_tensor();
    return small_size() ? only(flat_elements()) : fill().value_or(Element());
  }

  // Whether a list describes each of its items, rather than one pattern for all.
  [[nodiscard]] bool has_items() const { return is_list() && raw_.count >= 0; }
  [[nodiscard]] List<Value> items() const {
    expect_list();
    if (!has_items()) leave_open();
    List<Value> result;
    result.reserve(raw_.count);
    for (int64_t index = 0; index < raw_.count; ++index) result.push_back(item(index));
    return result;
  }
  [[nodiscard]] Dim length() const {
    expect_list();
    return is_list() ? Dim(raw_.length) : unknown_size();
  }
  // What all items fit, of a list that does not have them one by one.
  [[nodiscard]] Value pattern() const {
    expect_list();
    if (has_items()) leave_open();
    return is_list() ? item(0) : *this;
  }
  // What all its items but the last fit, and what that one does.
  [[nodiscard]] std::pair<Value, Value> end_patterns() const {
    const Value all = pattern();
    std::pair ends{all, all};
    if (is_list()) detail::call_host(&symshape_host::get_list_ends, &raw_, &ends.first.raw_, &ends.second.raw_);
    return ends;
  }

 private:
  friend class Op;

  template <class Function, class... Arguments>
  static Value make(Function symshape_host::*function, Arguments... arguments) {
    return Value(detail::ask_host<symshape_value>(function, arguments...));
  }
  [[nodiscard]] Value derived_from(By way, const symshape_source* sources, int64_t count, const Shape& numbers) const {
    Value result = *this;
    result.source_ = {
        raw_.handle, -1,
        detail::ask_host<uint64_t>(&symshape_host::derive, &raw_, static_cast<int32_t>(way), count, sources,
                                   numbers.size(), reinterpret_cast<const symshape_dim*>(numbers.data()))};
    return result;
  }
  [[nodiscard]] Value item(int64_t index) const {
    return Value(detail::ask_host<symshape_value>(&symshape_host::get_item, &raw_, index), input_);
  }
  [[nodiscard]] const symshape_element* raw_elements() const {
    return detail::ask_host<const symshape_element*>(&symshape_host::get_elements, &raw_);
  }
  [[nodiscard]] Elements flat_elements() const {
    if (is_list()) {
      Elements all;
      for (const Value& item : items()) all = std::move(all) + item.flat_elements();
      return all;
    }
    expect_tensor();
    std::optional<Elements> all = elements();
    if (!all) leave_open();
    return std::move(*all);
  }
  template <class T>
  [[nodiscard]] T only(const List<T>& all) const {
    if (all.size() != 1) reject("must have one element, not " + std::to_string(all.size()));
    return all[0];
  }
  void expect_tensor() const {
    if (!present()) reject_missing();
    if (is_list()) reject("must be a tensor, not a list");
  }
  void expect_list() const {
    if (!present()) reject_missing();
    if (is_tensor()) reject("must be a list, not a tensor");
  }
  [[noreturn]] void reject_rank(const std::string& expected) const {
    reject("must have rank " + expected + ", not " + std::to_string(raw_.rank));
  }
  [[noreturn]] void reject_missing() const {
    const int64_t count = detail::ask_host<symshape_op_summary>(&symshape_host::get_summary).input_count;
    if (input_ >= 0 && input_ < count) reject("is missing");
    const std::string mend = ": the index is out of range for " + std::to_string(count) +
                             " inputs; mend it, or ask first whether the input is present()";
    detail::bad_index(label() + " is missing", mend.c_str());
  }
  [[noreturn]] void reject(const std::string& fault) const { detail::reject(label() + " " + fault); }
  [[nodiscard]] std::string label() const { return input_ < 0 ? "a value" : "input " + std::to_string(input_); }

  symshape_value raw_;
  symshape_source source_;
  int64_t input_;  // for messages
};

}  // namespace symshape
