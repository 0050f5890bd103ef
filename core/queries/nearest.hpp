// Finds the sizes closest to a refused request that work.
#pragma once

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

 private:
  enum class End : uint8_t { lowest, highest };

  std::optional<int64_t> first_valid(Box& box, SymbolId symbol, Interval among, End end, std::span<const Slot> needed);

  const Analysis& analysis_;
  Evaluator evaluator_;
  std::vector<Cond> conditions_;
};

}  // namespace symshape::core
