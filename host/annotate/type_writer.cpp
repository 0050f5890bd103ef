#include "host/annotate/type_writer.hpp"

#include <algorithm>
#include <vector>

#include "core/infer/names.hpp"
#include "host/annotate/fields.hpp"

namespace symshape::host::onnx {
namespace {

using core::Value;
using Values = std::span<const Value* const>;

template <class Test>
bool all_values(Values values, Test test) {
  return std::all_of(values.begin(), values.end(), [&](const Value* value) { return test(*value); });
}

// The key of the field that says what a TypeProto is, or 0.
uint32_t kind_of_type(std::string_view type) {
  uint32_t kind = 0;
  for_each_field(type, [&](const Field& field) {
    if (is_kind_of_type(field.key)) kind = field.key;
  });
  return kind;
}

}  // namespace

// Inputs are left as they are, so a dimension that is one of theirs takes the name that it has there.
TypeWriter::TypeWriter(const core::Analysis& analysis)
    : algebra_(analysis.algebra), print_(analysis.algebra, analysis.symbol_names) {
  const core::Graph& graph = *analysis.graph;
  std::vector<std::pair<std::string_view, core::Expr>> named;
  for (size_t input = 0; input < graph.inputs.size(); ++input) {
    const std::span<const core::DeclaredDim> dims = graph.values[graph.inputs[input].value].declared->dims;
    for (size_t axis = 0; axis < dims.size(); ++axis) {
      if (!dims[axis].name.empty()) named.emplace_back(dims[axis].name, analysis.inputs[input]->dims[axis]);
    }
  }
  std::sort(named.begin(), named.end());
  named.erase(std::unique(named.begin(), named.end()), named.end());
  for (size_t i = 0; i < named.size(); ++i) {
    const auto [name, symbol] = named[i];
    const bool is_shared = !reserved_names_.insert(name).second || (i + 1 < named.size() && named[i + 1].first == name);
    if (!is_shared && !core::is_placeholder(name)) dim_fields_.emplace(symbol.id, make_field(DimProto::name, name));
  }
}

void TypeWriter::reserve_names(const core::DeclaredType& type) {
  for (const core::DeclaredDim& dim : type.dims) reserved_names_.insert(dim.name);
}

std::string TypeWriter::write(const Value& value, std::string_view old) {
  const Value* const one = &value;
  return write_common({&one, 1}, old);
}

std::string TypeWriter::write_common(Values values, std::string_view old) {
  const uint32_t old_kind = kind_of_type(old);
  const auto wrap = [&](uint32_t kind, const std::string& inner) {
    return inner.empty() ? inner : set_field(old, kind, inner);
  };
  const auto write_item = [&](uint32_t kind, Values items) {
    const std::string_view wrapper = find_bytes(old, kind);
    const std::string item = write_common(items, find_bytes(wrapper, WrapperTypeProto::item));
    return wrap(kind, item.empty() ? item : set_field(wrapper, WrapperTypeProto::item, item));
  };

  if (values.empty()) return {};
  if (old_kind == TypeProto::optional) return write_item(old_kind, values);
  if ((old_kind == 0 || old_kind == TypeProto::tensor) &&
      all_values(values, [](const Value& value) { return value.kind == Value::Kind::tensor; })) {
    return wrap(TypeProto::tensor, write_tensor(values, find_bytes(old, TypeProto::tensor)));
  }
  // ONNX's sequences hold tensors, so one level is all that a model can have.
  if ((old_kind == 0 || old_kind == TypeProto::sequence) && values.size() == 1 && !values[0]->items.empty()) {
    return write_item(TypeProto::sequence, values[0]->items);
  }
  return {};
}

std::string TypeWriter::write_tensor(Values values, std::string_view old) {
  const Value& first = *values[0];
  // A tensor type without a dtype is invalid.
  if (first.dtype == SYMSHAPE_DTYPE_UNKNOWN && old.empty()) return {};
  std::string type =
      first.dtype == SYMSHAPE_DTYPE_UNKNOWN
          ? std::string(old)
          : replace_fields(old, {TensorTypeProto::dtype}, key_and_number(TensorTypeProto::dtype, first.dtype));
  const size_t rank = first.dims.size();
  if (!all_values(values, [&](const Value& value) { return value.has_rank && value.dims.size() == rank; })) return type;

  const std::string_view old_shape = find_bytes(old, TensorTypeProto::shape);
  std::vector<std::string_view> old_dims;
  for_each_field(old_shape, [&](const Field& field) {
    if (field.key == ShapeProto::dim) old_dims.push_back(field.contents);
  });
  if (old_dims.size() != rank) old_dims.assign(rank, {});
  std::string dims;
  for (size_t axis = 0; axis < rank; ++axis) {
    const bool agree = all_values(values, [&](const Value& value) { return value.dims[axis] == first.dims[axis]; });
    const std::string_view size = agree ? dim_field(first.dims[axis]) : std::string_view();
    dims += make_field(ShapeProto::dim, replace_fields(old_dims[axis], {DimProto::size, DimProto::name}, size));
  }
  return set_field(type, TensorTypeProto::shape, replace_fields(old_shape, {ShapeProto::dim}, dims));
}

const std::string& TypeWriter::dim_field(core::Expr dim) {
  const auto [entry, is_new] = dim_fields_.try_emplace(dim.id);
  if (!is_new) return entry->second;
  if (const std::optional<int64_t> size = algebra_.as_constant(dim)) {
    if (*size >= 0) entry->second = key_and_number(DimProto::size, *size);  // else SYMSHAPE_VARIES
    return entry->second;
  }
  // Runtimes take equal names for equal sizes, and an input's dimension may be named "past + 1" without being that.
  std::string formula = print_(dim);
  while (reserved_names_.contains(formula)) formula.insert(0, "(").append(")");
  return entry->second = make_field(DimProto::name, formula);
}

}  // namespace symshape::host::onnx
