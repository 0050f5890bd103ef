// Where values' elements come from: their derivations, and whether data has a say in them. The latter is what tells a
// size that the data decides from one that symshape has lost track of.
#pragma once

#include <vector>

#include "core/infer/context.hpp"

namespace symshape::core {

class Provenance {
 public:
  explicit Provenance(ShapeContext& context);

  // Each of these records a value as it is defined, on each pass.
  void note_input(ValueId id, uint32_t input);
  void note_constant(ValueId id, const Value* value);
  void note_argument(ValueId id, const Value* value, DerivationId stated, const Site& owner);
  void note_overwritten(ValueId id);
  void note_result(ValueId id, const Value* value, bool reads_data);

  // Whether data has a say in the elements of some operand.
  [[nodiscard]] bool reads_data(const Site& site) const;
  [[nodiscard]] bool has_data(ValueId id) const { return has_data_[id]; }
  // Gives a cause to the symbols from `first` on that this op opened.
  void explain_symbols(const Site& site, SymbolId first, bool has_data_yields);

  // Copies what it points to.
  DerivationId add(Derivation derivation);
  // The value's own, which is made if its rule stated none.
  DerivationId derivation(ValueId id, const Value* value);
  // From what the reader kept of a constant too long to track.
  DerivationId stored(const Value* value, const DeclaredType* declared);
  // For a value that a rule made and said nothing about.
  DerivationId unexplained(const Value* value, const Site& site);

  // Whether a size of it, or an element of one that has few, is a symbol that the data decides.
  [[nodiscard]] bool mentions_data(const Value& value) const;

 private:
  [[nodiscard]] bool is_lost(ValueId id, const Value& value) const;

  ShapeContext& context_;
  Analysis& analysis_;
  std::vector<bool> has_data_;  // by ValueId
};

}  // namespace symshape::core
