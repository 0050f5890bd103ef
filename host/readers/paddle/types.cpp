#include "host/readers/paddle/types.hpp"

#include <algorithm>
#include <utility>

#include "core/base/error.hpp"
#include "core/base/limits.hpp"

namespace symshape::host::pir {
namespace {

using core::DeclaredType;

constexpr DeclaredType kOpaqueType{};

constexpr std::pair<std::string_view, symshape_dtype> kDtypeTags[] = {
    {"0.t_f32", SYMSHAPE_FLOAT32},
    {"0.t_i64", SYMSHAPE_INT64},
    {"0.t_i32", SYMSHAPE_INT32},
    {"0.t_bool", SYMSHAPE_BOOL},
    {"0.t_f16", SYMSHAPE_FLOAT16},
    {"0.t_bf16", SYMSHAPE_BFLOAT16},
    {"0.t_f64", SYMSHAPE_FLOAT64},
    {"0.t_ui8", SYMSHAPE_UINT8},
    {"0.t_i8", SYMSHAPE_INT8},
    {"0.t_i16", SYMSHAPE_INT16},
    {"0.t_index", SYMSHAPE_INT64},
    {"0.t_c64", SYMSHAPE_COMPLEX64},
    {"0.t_c128", SYMSHAPE_COMPLEX128},
    {"0.t_f8e4m3fn", SYMSHAPE_FLOAT8_E4M3FN},
    {"0.t_f8e5m2", SYMSHAPE_FLOAT8_E5M2},
};

symshape_dtype dtype_of(const Json& type) {
  const std::string_view tag = type[Key::tag].text();
  for (const auto& [known, dtype] : kDtypeTags) {
    if (known == tag) return dtype;
  }
  return SYMSHAPE_DTYPE_UNKNOWN;
}

void check_type_limit(const char* what, size_t found, size_t limit) {
  if (found <= limit) return;
  throw core::Error(core::Fault::over_limit, std::string(what) + " of " + std::to_string(found) +
                                                 " is over the limit of " + std::to_string(limit));
}

}  // namespace

const DeclaredType* TypeReader::read(const Json& type, size_t depth) {
  const std::string_view tag = type[Key::tag].text();
  if (tag == "0.t_dtensor") return read_tensor(type[Key::data]);
  if (tag == "0.t_vec") return read_list(type[Key::data], depth + 1);
  if (tag == "1.t_dense_tensor_array") return read_tensor_array(type[Key::data]);
  return &kOpaqueType;
}

const DeclaredType* TypeReader::read_tensor(const Json& data) {
  const symshape_dtype dtype = dtype_of(data.item(0));
  const Json& sizes = data.item(1);
  check_type_limit("a rank", sizes.size(), core::kMaxRank);
  key_.assign(1, static_cast<char>(dtype));
  for (const Json& size : sizes) {
    const int64_t number = size.integer();
    key_.append(reinterpret_cast<const char*>(&number), sizeof number);
  }
  const DeclaredType*& shared = tensors_[key_];
  if (shared == nullptr) {
    const std::span<core::DeclaredDim> dims = arena_.allocate<core::DeclaredDim>(sizes.size());
    size_t axis = 0;
    for (const Json& size : sizes) dims[axis++].size = std::max<int64_t>(size.integer(), -1);
    shared =
        arena_.make(DeclaredType{.kind = DeclaredType::Kind::tensor, .has_rank = true, .dtype = dtype, .dims = dims});
  }
  return shared;
}

const DeclaredType* TypeReader::read_list(const Json& items, size_t depth) {
  check_type_limit("a list nesting", depth, core::kMaxNesting);
  check_type_limit("a list length", items.size(), core::kMaxListLength);
  const std::span<const DeclaredType*> types = arena_.allocate<const DeclaredType*>(items.size());
  size_t index = 0;
  for (const Json& item : items) types[index++] = read(item, depth);
  const symshape_dtype dtype = types.empty() ? SYMSHAPE_DTYPE_UNKNOWN : types[0]->dtype;
  return arena_.make(DeclaredType{.kind = DeclaredType::Kind::list, .dtype = dtype, .items = types});
}

// The sizes that an array declares are those of whichever item was written last, so only its dtype is kept.
const DeclaredType* TypeReader::read_tensor_array(const Json& data) {
  const symshape_dtype dtype = dtype_of(data.item(0));
  const DeclaredType* pattern = arena_.make(DeclaredType{.kind = DeclaredType::Kind::tensor, .dtype = dtype});
  return arena_.make(
      DeclaredType{.kind = DeclaredType::Kind::pattern_list, .dtype = dtype, .items = {arena_.make(pattern), 1}});
}

}  // namespace symshape::host::pir
