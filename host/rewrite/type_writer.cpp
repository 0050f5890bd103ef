#include "host/rewrite/type_writer.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <vector>

#include "core/infer/names.hpp"
#include "host/rewrite/fields.hpp"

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

// The Dimensions of a tensor's type.
std::vector<std::string_view> dims_of(std::string_view type) {
  std::vector<std::string_view> dims;
  for (Message shape(find_bytes(type, TensorTypeProto::shape)); shape.next_with(ShapeProto::dim);) {
    dims.push_back(get_bytes(shape));
  }
  return dims;
}

// A tensor's type with this rank. `size_field` gives the field that holds an axis's size, or nothing to keep the old.
template <class SizeField>
std::string with_dims(std::string_view type, size_t rank, SizeField size_field) {
  std::vector<std::string_view> old = dims_of(type);
  if (old.size() != rank) old.assign(rank, {});
  std::string dims;
  for (size_t axis = 0; axis < rank; ++axis) {
    const std::optional<std::string> size = size_field(axis);
    dims += make_field(ShapeProto::dim, size ? replace_fields(old[axis], {DimProto::size, DimProto::name}, *size)
                                             : std::string(old[axis]));
  }
  const std::string shape = replace_fields(find_bytes(type, TensorTypeProto::shape), {ShapeProto::dim}, dims);
  return set_field(type, TensorTypeProto::shape, shape);
}

}  // namespace

std::string with_sizes(std::string_view type, std::span<const int64_t> sizes) {
  const uint32_t kind = kind_of_type(type);
  const std::string_view inner = find_bytes(type, kind);
  if (kind == TypeProto::optional) {
    const std::string item = with_sizes(find_bytes(inner, WrapperTypeProto::item), sizes);
    return set_field(type, kind, set_field(inner, WrapperTypeProto::item, item));
  }
  if (kind != TypeProto::tensor && kind != TypeProto::sparse_tensor) return std::string(type);
  return set_field(type, kind, with_dims(inner, sizes.size(), [&](size_t axis) {
                     return sizes[axis] < 0 ? std::nullopt : std::optional(key_and_number(DimProto::size, sizes[axis]));
                   }));
}

// A dimension that is an input's takes the name that it has there, if all of that name are proved to be equal.
TypeWriter::TypeWriter(const core::Analysis& analysis, const Restraints& restraints)
    : analysis_(analysis),
      restraints_(restraints),
      algebra_(analysis.algebra),
      print_(analysis.algebra, analysis.symbol_names) {
  const core::Graph& graph = *analysis.graph;
  struct Named {
    core::Expr first;  // as declared
    core::Expr size;
    bool all_agree;
  };
  std::map<std::string_view, Named> named;
  for (size_t input = 0; input < graph.inputs.size(); ++input) {
    const core::ValueId value = graph.inputs[input].value;
    const std::span<const core::DeclaredDim> dims = graph.values[value].declared->dims;
    for (size_t axis = 0; axis < dims.size(); ++axis) {
      const core::Expr size = analysis.values[value]->dims[axis];
      Named& entry =
          named.try_emplace(dims[axis].name, Named{analysis.inputs[input]->dims[axis], size, true}).first->second;
      entry.all_agree = entry.all_agree && entry.size == size;
    }
  }
  for (const auto& [name, entry] : named) {
    reserved_names_.insert(name);
    if (entry.all_agree && !core::is_placeholder(name) && !algebra_.as_constant(entry.first)) {
      names_.emplace(entry.first.id, name);
    }
  }
}

void TypeWriter::reserve_names(const core::DeclaredType& type) {
  for (const core::DeclaredDim& dim : type.dims) reserved_names_.insert(dim.name);
}

std::string TypeWriter::write(core::ValueId id, std::string_view old) {
  return write_common({&analysis_.values[id], 1}, old, id);
}

std::string TypeWriter::write_common(Values values, std::string_view old, core::ValueId id) {
  const uint32_t old_kind = kind_of_type(old);
  const auto wrap = [&](uint32_t kind, const std::string& inner) {
    return inner.empty() ? inner : set_field(old, kind, inner);
  };
  const auto write_item = [&](uint32_t kind, Values items) {
    const std::string_view wrapper = find_bytes(old, kind);
    const std::string item = write_common(items, find_bytes(wrapper, WrapperTypeProto::item), id);
    return wrap(kind, item.empty() ? item : set_field(wrapper, WrapperTypeProto::item, item));
  };

  if (values.empty()) return {};
  if (old_kind == TypeProto::optional) return write_item(old_kind, values);
  if ((old_kind == 0 || old_kind == TypeProto::tensor) &&
      all_values(values, [](const Value& value) { return value.kind == Value::Kind::tensor; })) {
    return wrap(TypeProto::tensor, write_tensor(values, find_bytes(old, TypeProto::tensor), id));
  }
  // ONNX's sequences hold tensors, so one level is all that a model can have.
  if ((old_kind == 0 || old_kind == TypeProto::sequence) && values.size() == 1 && !values[0]->items.empty()) {
    return write_item(TypeProto::sequence, values[0]->items);
  }
  return {};
}

std::string TypeWriter::write_tensor(Values values, std::string_view old, core::ValueId id) {
  const Value& first = *values[0];
  // A tensor type without a dtype is invalid.
  if (first.dtype == SYMSHAPE_DTYPE_UNKNOWN && old.empty()) return {};
  std::string type =
      first.dtype == SYMSHAPE_DTYPE_UNKNOWN
          ? std::string(old)
          : replace_fields(old, {TensorTypeProto::dtype}, key_and_number(TensorTypeProto::dtype, first.dtype));
  const size_t rank = first.dims.size();
  const auto has_that_rank = [&](const Value& value) { return value.has_rank && value.dims.size() == rank; };
  if (restraints_[id] == Restraint::no_shape || !all_values(values, has_that_rank)) return type;

  const std::vector<std::string_view> old_dims = dims_of(old);
  return with_dims(type, rank, [&](size_t axis) -> std::optional<std::string> {
    const core::Expr dim = first.dims[axis];
    if (!all_values(values, [&](const Value& value) { return value.dims[axis] == dim; })) return "";
    const std::optional<int64_t> size = algebra_.as_constant(dim);
    if (size && *size < 0) return "";  // SYMSHAPE_VARIES
    if (const size_t own = restraints_.own_name(id, axis); own != 0) {
      return make_field(DimProto::name, "(" + print_(dim) + ") + 0*" + std::to_string(own));
    }
    if (!size) return make_field(DimProto::name, name_of(dim));
    std::string number = key_and_number(DimProto::size, *size);
    const bool was_known = old_dims.size() == rank && old_dims[axis].starts_with(number);
    return restraints_[id] == Restraint::none || was_known ? number : make_field(DimProto::name, name_of(dim));
  });
}

const std::string& TypeWriter::name_of(core::Expr dim) {
  constexpr size_t kLongestName = 400;  // each value repeats it
  const auto [entry, is_new] = names_.try_emplace(dim.id);
  std::string& name = entry->second;
  if (!is_new) return name;
  name = print_(dim);
  if (name.size() > kLongestName) name = "formula#" + std::to_string(long_formulas_++);
  // Runtimes take equal names for equal sizes, and an input's dimension may be named "past + 1" without being that.
  // Some tools read a name of digits as a number.
  if (algebra_.as_constant(dim)) name.insert(0, "(").append(")");
  while (reserved_names_.contains(name)) name.insert(0, "(").append(")");
  return name;
}

}  // namespace symshape::host::onnx
