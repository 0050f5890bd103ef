// Writes what is known of a value into a TypeProto.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>

#include "core/algebra/printer.hpp"
#include "core/infer/analysis.hpp"

namespace symshape::host::onnx {

class TypeWriter {
 public:
  explicit TypeWriter(const core::Analysis& analysis);

  // Keeps formulas from taking the names in a type that stays in the file. Call it before any write.
  void reserve_names(const core::DeclaredType& type);

  // `old`, which may be empty, with the value's dtype and shape where those are known. Empty if there is nothing to
  // write, or if `old` is another kind of type.
  std::string write(const core::Value& value, std::string_view old);

 private:
  // The type that all these values have.
  std::string write_common(std::span<const core::Value* const> values, std::string_view old);
  std::string write_tensor(std::span<const core::Value* const> values, std::string_view old);
  // The field of a Dimension that holds its size or formula.
  const std::string& dim_field(core::Expr dim);

  const core::Algebra& algebra_;
  core::Printer print_;
  std::unordered_set<std::string_view> reserved_names_;
  std::unordered_map<uint32_t, std::string> dim_fields_;  // by Expr::id
};

}  // namespace symshape::host::onnx
