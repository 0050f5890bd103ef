// Writes expressions in Python's syntax, as a person would: with %, factored products and `in (…)`.
#pragma once

#include <memory_resource>
#include <span>
#include <string>
#include <unordered_map>

#include "core/algebra/algebra.hpp"

namespace symshape::core {

class Printer {
 public:
  // Both must outlive the printer. `names` is indexed by SymbolId.
  Printer(const Algebra& algebra, std::span<const std::string> names) : algebra_(algebra), names_(names) {}

  // Each expression is written once, and its text lasts as long as the printer.
  const std::string& operator()(Expr e) { return written(e).text; }

  // From loosest to tightest.
  enum class Binding { conditional, disjunction, conjunction, negation, comparison, sum, product, atom };
  struct Written {
    std::string text;
    Binding binding;
  };

 private:
  friend class Writer;
  const Written& written(Expr e);

  const Algebra& algebra_;
  std::span<const std::string> names_;
  std::pmr::monotonic_buffer_resource cache_memory_;  // a large model has millions of entries, freed together
  std::pmr::unordered_map<uint32_t, Written> cache_{&cache_memory_};
};

}  // namespace symshape::core
