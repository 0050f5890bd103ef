// The C++ SDK, for Python's rules. _op.py wraps it, and checks that each handle is from the call under way.
#include <algorithm>

#include "binding.hpp"
#include "python_pack.hpp"
#include "symshape/rules/axes.hpp"
#include "symshape/rules/broadcast.hpp"
#include "symshape/rules/concat.hpp"
#include "symshape/rules/matmul.hpp"
#include "symshape/rules/reshape.hpp"
#include "symshape/rules/slice.hpp"
#include "symshape/rules/window.hpp"

// The SDK's lists convert as vectors do.
template <class Item>
struct nanobind::detail::type_caster<symshape::List<Item>> {
  using Vector = make_caster<std::vector<Item>>;
  NB_TYPE_CASTER(symshape::List<Item>, Vector::Name)

  bool from_python(handle source, uint32_t flags, cleanup_list* cleanup) noexcept {
    Vector items;
    if (!items.from_python(source, flags, cleanup)) return false;
    value = Value::from(items.value.begin(), items.value.end());
    return true;
  }
  static handle from_cpp(const Value& list, rv_policy /*policy*/, cleanup_list* cleanup) noexcept {
    return Vector::from_cpp(std::vector<Item>(list.begin(), list.end()), rv_policy::move, cleanup);
  }
};

namespace symshape::python {
namespace {

constexpr nb::call_guard<InRunningRule> kInRule;

DType dtype_of(const std::optional<std::string>& name) {
  const DType dtype = name ? dtype_named(*name) : DType::unknown;
  if (name && dtype == DType::unknown) {
    throw nb::value_error(("'" + *name + "' is not a dtype; they have NumPy's names, such as 'float32'").c_str());
  }
  return dtype;
}

Value make_tensor(const std::optional<Shape>& shape, const std::optional<std::string>& dtype, const Shape& elements) {
  if (!shape) return Value::unranked(dtype_of(dtype));
  return Value::tensor(*shape, dtype_of(dtype), Elements::from(elements.begin(), elements.end()));
}

// An annotation that does not fit the attribute says nothing of whether the op can run.
void check_kind(const char* name, const symshape_attribute& raw, const std::string& kind) {
  const auto check = [&](const char* stored, std::initializer_list<std::string_view> readers) {
    if (kind == "any" || std::ranges::count(readers, kind) > 0) return;
    throw nb::type_error(("the rule reads '" + std::string(name) + "' as an attribute of another type, which the op " +
                          "lacks; annotate it as " + stored)
                             .c_str());
  };
  switch (raw.kind) {
    case SYMSHAPE_ATTRIBUTE_INTEGER: return check("int", {"int", "bool", "float", "dtype"});
    case SYMSHAPE_ATTRIBUTE_REAL: return check("float", {"float"});
    case SYMSHAPE_ATTRIBUTE_TEXT: return check("str", {"str", "dtype"});
    case SYMSHAPE_ATTRIBUTE_INTEGERS: return check("list[int]", {"ints", "floats", raw.count == 0 ? "strs" : ""});
    case SYMSHAPE_ATTRIBUTE_REALS: return check("list[float]", {"floats"});
    case SYMSHAPE_ATTRIBUTE_TEXTS: return check("list[str]", {"strs"});
    case SYMSHAPE_ATTRIBUTE_VALUE: return check("Tensor", {"tensor"});
    default: return;
  }
}

// The kinds are those of _attributes.py. "any" is as the model has it.
nb::object read_attribute(const char* name, const std::string& kind, bool is_optional) {
  const Attribute attribute(name);
  if (is_optional && !attribute.present()) return nb::none();
  check_kind(name, attribute.raw(), kind);
  const auto wants = [&](const char* one, int64_t stored) {
    return kind == one || (kind == "any" && attribute.raw().kind == stored);
  };
  if (kind == "bool") return nb::bool_(attribute.flag());
  if (kind == "dtype") return dtype_or_none(static_cast<symshape_dtype>(attribute.dtype()));
  if (wants("float", SYMSHAPE_ATTRIBUTE_REAL)) return nb::float_(attribute.real());
  if (wants("str", SYMSHAPE_ATTRIBUTE_TEXT)) return decoded(attribute.text());
  if (wants("ints", SYMSHAPE_ATTRIBUTE_INTEGERS)) return nb::cast(attribute.integers());
  if (wants("floats", SYMSHAPE_ATTRIBUTE_REALS)) return nb::cast(attribute.reals());
  if (wants("tensor", SYMSHAPE_ATTRIBUTE_VALUE)) return nb::cast(attribute.value());
  if (wants("strs", SYMSHAPE_ATTRIBUTE_TEXTS)) {
    const List<std::string_view> texts = attribute.texts();
    return list_of(texts.size(), [&](int64_t i) { return decoded(texts[i]); });
  }
  return nb::int_(attribute.integer());
}

// The SDK leaves this to the rule, but in Python a division by zero never passes unnoticed.
Dim as_divisor(Dim size) {
  Op().require(size != 0, "it divides by zero");
  return size;
}

void define_formulas(nb::module_& module) {
  nb::class_<Cond>(module, "Cond")
      .def(nb::init<bool>())
      .def("constant",
           [](Cond self) { return self.raw().handle <= 1 ? std::optional(self.raw().handle == 1) : std::nullopt; })
      .def("proved", &Cond::proved, kInRule)
      .def(
          "both", [](Cond a, Cond b) { return a && b; }, kInRule)
      .def(
          "either", [](Cond a, Cond b) { return a || b; }, kInRule)
      .def(
          "negated", [](Cond a) { return !a; }, kInRule)
      .def(
          "select", [](Cond self, Dim a, Dim b) { return select(self, a, b); }, kInRule);
  nb::class_<Dim>(module, "Dim")
      .def(nb::init<int64_t>())
      .def("constant", &Dim::constant)
      .def(
          "add", [](Dim a, Dim b) { return a + b; }, kInRule)
      .def(
          "subtract", [](Dim a, Dim b) { return a - b; }, kInRule)
      .def(
          "multiply", [](Dim a, Dim b) { return a * b; }, kInRule)
      .def(
          "modulo", [](Dim a, Dim b) { return a % as_divisor(b); }, kInRule)
      .def(
          "floor_div", [](Dim a, Dim b) { return floor_div(a, as_divisor(b)); }, kInRule)
      .def(
          "ceil_div", [](Dim a, Dim b) { return ceil_div(a, as_divisor(b)); }, kInRule)
      .def(
          "trunc_div", [](Dim a, Dim b) { return trunc_div(a, as_divisor(b)); }, kInRule)
      .def(
          "min", [](Dim a, Dim b) { return min(a, b); }, kInRule)
      .def(
          "max", [](Dim a, Dim b) { return max(a, b); }, kInRule)
      .def(
          "scale32", [](Dim size, double scale) { return scale32(size, static_cast<float>(scale)); }, kInRule)
      .def("scale64", scale64, kInRule)
      .def(
          "equal", [](Dim a, Dim b) { return a == b; }, kInRule)
      .def(
          "not_equal", [](Dim a, Dim b) { return a != b; }, kInRule)
      .def(
          "less", [](Dim a, Dim b) { return a < b; }, kInRule)
      .def(
          "less_equal", [](Dim a, Dim b) { return a <= b; }, kInRule);
}

void define_operands(nb::module_& module) {
  nb::class_<Value>(module, "Value")
      .def("present", &Value::present)
      .def(
          "dtype", [](const Value& self) { return dtype_or_none(static_cast<symshape_dtype>(self.dtype())); }, kInRule)
      .def("shape", &Value::shape, kInRule)
      .def("with_rank", &Value::with_rank, kInRule)
      .def("with_rank_at_least", &Value::with_rank_at_least, kInRule)
      .def(
          "like", [](const Value& self, const std::optional<std::string>& dtype) { return self.like(dtype_of(dtype)); },
          nb::arg().none(), kInRule)
      .def("integers", &Value::integers, kInRule)
      .def("integer", &Value::integer, kInRule)
      .def("constants", &Value::constants, kInRule)
      .def("items", &Value::items, kInRule)
      .def_static("tensor", make_tensor, nb::arg().none(), nb::arg().none(), nb::arg(), kInRule)
      .def_static(
          "list", [](const List<Value>& items) { return Value::list(items); }, kInRule);
}

Window window_of(const Shape& parts) { return {parts[0], parts[1], parts[2], parts[3], parts[4]}; }

void define_op(nb::module_& module) {
  nb::enum_<Overhang>(module, "Overhang")
      .value("drop", Overhang::drop)
      .value("truncate", Overhang::truncate)
      .value("keep", Overhang::keep);
  nb::class_<Op>(module, "Op")
      .def(
          "name", [](const Op& op) { return decoded(op.name()); }, kInRule)
      .def("version", &Op::version)
      .def("input_count", &Op::input_count)
      .def("output_count", &Op::output_count)
      .def("input", &Op::input, kInRule)
      .def_static("attribute", read_attribute, kInRule)
      .def("require", &Op::require, kInRule)
      .def("require_indices", &Op::require_indices, kInRule)
      .def("doubt_unless", &Op::doubt_unless, kInRule)
      .def(
          "reject", [](Op& op, const std::string& message) { op.reject(message); }, kInRule)
      .def_static(
          "leave_open", [] { leave_open(); }, kInRule)
      .def_static(
          "unknown_size", [](Dim lower, std::optional<Dim> upper) { return unknown_size(lower, upper); }, nb::arg(),
          nb::arg().none(), kInRule)
      .def("wants_output", &Op::wants_output, kInRule)
      .def("set_output", nb::overload_cast<int64_t, const Value&>(&Op::set_output), kInRule)
      .def("set_view", &Op::set_view, kInRule)
      .def("set_cost", &Op::set_cost, kInRule)
      .def("normalize_axis", normalize_axis, kInRule)
      .def("reduce_axes", reduce_axes, kInRule)
      .def("require_same_shape", require_same_shape, kInRule)
      .def("broadcast", nb::overload_cast<Op&, const Shape&, const Shape&>(broadcast), kInRule)
      .def("concat_shapes", concat_shapes, kInRule)
      .def("matmul_shape", matmul_shape, kInRule)
      .def(
          "reshape_sizes",
          [](Op& op, const Shape& input, const Shape& target, bool zero_copies) {
            return reshape_sizes(op, input, target, zero_copies ? ZeroEntry::copies : ZeroEntry::literal);
          },
          kInRule)
      .def(
          "slice_size",
          [](Op& op, Dim size, Dim start, Dim end, Dim step) {
            return resolve_slice(op, size, start, end, step).count;
          },
          kInRule)
      .def(
          "count_windows",
          [](Op& op, Dim size, const Shape& window, Overhang overhang) {
            return count_windows(op, size, window_of(window), overhang);
          },
          kInRule)
      .def(
          "cover_windows",
          [](Op& op, Dim count, const Shape& window) { return cover_windows(op, count, window_of(window)); }, kInRule)
      .def(
          "same_padding",
          [](Op& op, Dim size, const Shape& window) { return same_padding(op, size, window_of(window)); }, kInRule);
}

}  // namespace

void define_sdk(nb::module_& module) {
  define_formulas(module);
  define_operands(module);
  define_op(module);
}

}  // namespace symshape::python
