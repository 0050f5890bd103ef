// Finds the sizes closest to a refused request that work.
#pragma once

#include <utility>
#include <vector>

#include "core/queries/check.hpp"
#include "core/queries/evaluator.hpp"

namespace symshape::core {

class NearestSearch {
 public:
  // The analysis must outlive it.
  explicit NearestSearch(const Analysis& analysis);

  // For those of the suspects that, changed alone, put the most right. A failure that a suspect has no part in is left
  // for another to mend. If none of them helps, all are listed with no sizes.
  std::vector<Nearest> around(const Box& request, std::span<const SymbolId> suspects);
  // Symbols that are equal in the request and share a condition with the suspect, as a square image's sides may, and
  // the nearest size that works for all at once.
  std::optional<std::pair<std::vector<SymbolId>, int64_t>> together(const Box& request, SymbolId suspect);

 private:
  enum class End : uint8_t { lowest, highest };
  struct Condition {
    Slot slot;
    std::vector<SymbolId> symbols;
  };

  // The conditions that must hold once these symbols have changed.
  std::vector<Slot> needed_of(const Box& request, std::span<const SymbolId> symbols);
  Nearest search(const Box& request, std::span<const SymbolId> symbols, std::span<const Slot> needed);
  std::optional<int64_t> first_valid(Box box, std::span<const SymbolId> symbols, Interval among, End end,
                                     std::span<const Slot> needed);

  const Analysis& analysis_;
  Evaluator evaluator_;
  std::vector<Condition> conditions_;
};

}  // namespace symshape::core
