#include "host/readers/onnx/tensors.hpp"

#include <algorithm>

#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "host/readers/onnx/elements.hpp"
#include "host/readers/onnx/types.hpp"
#include "host/readers/onnx/wire.hpp"

namespace symshape::host::onnx {
namespace {

using core::DeclaredType;

[[noreturn]] void bad_tensor(std::string_view name, const std::string& problem) {
  malformed((name.empty() ? "a tensor" : "the tensor " + core::in_quotes(name)) + " " + problem);
}

// The number of elements, if it is within the limit; else 0.
size_t count_within(const DeclaredType& type, size_t limit) {
  uint64_t count = 1;
  for (const core::DeclaredDim& dim : type.dims) {
    if (static_cast<uint64_t>(dim.size) > limit || count > limit) return 0;
    count *= dim.size;
  }
  return count > limit ? 0 : count;
}

uint32_t typed_data_field(symshape_dtype dtype) {
  switch (dtype) {
    case SYMSHAPE_FLOAT32: return TensorProto::float_data;
    case SYMSHAPE_FLOAT64: return TensorProto::double_data;
    case SYMSHAPE_INT64: return TensorProto::int64_data;
    case SYMSHAPE_UINT32:
    case SYMSHAPE_UINT64: return TensorProto::uint64_data;
    default: return TensorProto::int32_data;
  }
}

// Lays the entries of float_data, int32_data and their like out as raw_data would. Each holds one element's bits, or
// a byte of narrower ones.
void gather_typed_data(std::string_view tensor, symshape_dtype dtype, std::string& raw) {
  const size_t entry_size = raw_size(dtype, 1);
  const auto append = [&](uint64_t bits) { raw.append(reinterpret_cast<const char*>(&bits), entry_size); };
  raw.clear();
  for (Message message(tensor); message.next();) {
    if (message.tag() != typed_data_field(dtype)) {
      message.skip();
    } else if (message.has_wire_type(protozero::pbf_wire_type::fixed32)) {
      append(message.get_fixed32());
    } else if (message.has_wire_type(protozero::pbf_wire_type::fixed64)) {
      append(message.get_fixed64());
    } else if (message.has_wire_type(protozero::pbf_wire_type::length_delimited) &&
               (dtype == SYMSHAPE_FLOAT32 || dtype == SYMSHAPE_FLOAT64)) {
      raw += get_bytes(message);
    } else {
      for_each_integer(message, append);
    }
  }
}

// The row-major position of each stored element of a sparse tensor, whose indices are such positions or coordinates.
std::vector<size_t> sparse_positions(std::string_view name, const DeclaredType& dense, size_t dense_count,
                                     std::span<const int64_t> indices, size_t stored) {
  const core::DeclaredDim flat{.size = static_cast<int64_t>(dense_count)};
  const std::span<const core::DeclaredDim> dims = indices.size() == stored ? std::span(&flat, 1) : dense.dims;
  if (indices.size() != stored * dims.size()) bad_tensor(name, "has sparse indices that do not match its values");
  std::vector<size_t> positions(stored);
  for (size_t i = 0; i < indices.size(); ++i) {
    const int64_t size = dims[i % dims.size()].size;
    if (indices[i] < 0 || indices[i] >= size) bad_tensor(name, "has a sparse index outside its shape");
    size_t& position = positions[i / dims.size()];
    position = position * size + indices[i];
  }
  return positions;
}

template <class Number>
std::span<const Number> scatter(core::Arena& arena, size_t count, const std::vector<size_t>& positions,
                                std::span<const Number> stored) {
  const std::span<Number> dense = arena.allocate<Number>(count);
  std::fill(dense.begin(), dense.end(), 0);
  for (size_t i = 0; i < positions.size(); ++i) dense[positions[i]] = stored[i];
  return dense;
}

}  // namespace

void TensorReader::add_dim(int64_t size) {
  if (dims_.size() == core::kMaxRank) past_limit("a tensor has", core::kMaxRank, "dimensions");
  dims_.push_back({.size = size});
}

DeclaredType* TensorReader::make_type(std::string_view name, symshape_dtype dtype) {
  for (const core::DeclaredDim& dim : dims_) {
    if (dim.size < 0) bad_tensor(name, "has the negative dimension " + std::to_string(dim.size));
  }
  return arena_.make<DeclaredType>(
      {.kind = DeclaredType::Kind::tensor, .has_rank = true, .dtype = dtype, .dims = arena_.copy(dims_)});
}

Tensor TensorReader::read(std::string_view bytes) {
  std::string_view name;
  std::string_view raw;
  symshape_dtype dtype = SYMSHAPE_DTYPE_UNKNOWN;
  bool is_external = false;
  bool is_segment = false;
  dims_.clear();
  for (Message message(bytes); message.next();) {
    switch (message.tag_and_type()) {
      case TensorProto::dims:
      case packed(TensorProto::dims): for_each_integer(message, [&](int64_t size) { add_dim(size); }); break;
      case TensorProto::dtype: dtype = known_dtype(message.get_int64()); break;
      case TensorProto::name: name = get_bytes(message); break;
      case TensorProto::raw_data: raw = get_bytes(message); break;
      case TensorProto::data_location: is_external = message.get_int64() == 1; break;
      case TensorProto::segment: is_segment = true; [[fallthrough]];
      default: message.skip();
    }
  }

  DeclaredType* type = make_type(name, dtype);
  const size_t count = is_segment ? 0 : count_within(*type, std::max(element_limit(dtype), summary_limit(dtype)));
  if (count == 0) return {name, type};
  const size_t size = raw_size(dtype, count);
  if (is_external) {
    raw_.resize(size);
    raw = external_.read(bytes, raw_) ? raw_ : std::string_view();
  } else if (raw.empty()) {
    gather_typed_data(bytes, dtype, raw_);
    raw = raw_;
  }
  if (raw.empty()) return {name, type};  // as in a model that was stripped of its weights
  if (raw.size() != size) {
    bad_tensor(name, "holds " + std::to_string(raw.size()) + " bytes of data, but its shape and dtype need " +
                         std::to_string(size));
  }
  if (count <= element_limit(dtype)) {
    decode_elements(raw, count, arena_, *type);
  } else {
    type->summary = arena_.make(summarise_elements(raw, dtype));
  }
  return {name, type};
}

Tensor TensorReader::read_sparse(std::string_view bytes) {
  const Tensor values = read(find_message(bytes, SparseTensorProto::values));
  dims_.clear();
  for (Message message(bytes); message.next();) {
    switch (message.tag_and_type()) {
      case SparseTensorProto::dims:
      case packed(SparseTensorProto::dims): for_each_integer(message, [&](int64_t size) { add_dim(size); }); break;
      default: message.skip();
    }
  }
  DeclaredType* type = make_type(values.name, values.type->dtype);
  const size_t count = count_within(*type, element_limit(type->dtype));
  if (count == 0 || values.type->dims.size() != 1) return {values.name, type};

  const auto stored = static_cast<uint64_t>(values.type->dims[0].size);
  const std::span<const int64_t> indices = read(find_message(bytes, SparseTensorProto::indices)).type->integers;
  const bool is_real = symshape_dtype_describe(type->dtype).family == 'f';
  if (stored == 0) {  // one zero fills it
    if (is_real) type->reals = {arena_.make(0.0), 1};
    if (!is_real) type->integers = {arena_.make(int64_t{0}), 1};
  } else if (!indices.empty() && values.type->reals.size() + values.type->integers.size() == stored) {
    const std::vector<size_t> positions = sparse_positions(values.name, *type, count, indices, stored);
    if (is_real) type->reals = scatter(arena_, count, positions, values.type->reals);
    if (!is_real) type->integers = scatter(arena_, count, positions, values.type->integers);
  }
  return {values.name, type};
}

}  // namespace symshape::host::onnx
