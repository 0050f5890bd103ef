// Writes what is known of a value into a TypeProto.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>

#include "core/algebra/printer.hpp"
#include "core/infer/analysis.hpp"
#include "host/rewrite/restraint.hpp"

namespace symshape::host::onnx {

// A TypeProto with these sizes. Where one is negative, the axis stays as it is.
std::string with_sizes(std::string_view type, std::span<const int64_t> sizes);

class TypeWriter {
 public:
  TypeWriter(const core::Analysis& analysis, const Restraints& restraints);

  // Keeps formulas from taking the names in a type that stays in the file. Call it before any write.
  void reserve_names(const core::DeclaredType& type);

  // `old`, which may be empty, with the value's dtype and shape where those are known. Empty if there is nothing to
  // write, or if `old` is another kind of type.
  std::string write(core::ValueId id, std::string_view old);

 private:
  // The type that all these values have.
  std::string write_common(std::span<const core::Value* const> values, std::string_view old, core::ValueId id);
  std::string write_tensor(std::span<const core::Value* const> values, std::string_view old, core::ValueId id);
  const std::string& name_of(core::Expr dim);

  const core::Analysis& analysis_;
  const Restraints& restraints_;
  const core::Algebra& algebra_;
  core::Printer print_;
  std::unordered_set<std::string_view> reserved_names_;
  std::unordered_map<uint32_t, std::string> names_;  // by Expr::id
  size_t long_formulas_ = 0;
};

}  // namespace symshape::host::onnx
