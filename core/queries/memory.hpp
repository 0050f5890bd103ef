// The peak of live activation bytes over ranges of input sizes.
#pragma once

#include <vector>

#include "core/queries/ranges.hpp"
#include "core/queries/size_space.hpp"
#include "core/queries/timeline.hpp"

namespace symshape::core {

class MemoryProfile {
 public:
  // Both must outlive it.
  MemoryProfile(const Analysis& analysis, SizeSpace& space);

  // Some sizes within the limits must be valid.
  Peak peak(const Box& limits);
  // Nothing if another size has no limit, so that no value of this one is sure to fit.
  std::optional<BudgetFit> fit(SymbolId symbol, int64_t budget, Box limits);

 private:
  // Activations of one shape and dtype.
  struct Layout {
    std::vector<Slot> dims;
    int32_t bits;
    bool is_bounded = true;
    Interval bytes{};
  };
  struct Span {
    size_t layout;
    uint32_t first;
    uint32_t last;
  };

  Measure measure();
  Interval sweep();

  const Analysis& analysis_;
  SizeSpace& space_;
  Evaluator evaluator_;
  Timeline timeline_;
  std::vector<Layout> layouts_;
  std::vector<Span> spans_;
  std::vector<ValueId> unsized_;
  size_t peak_step_ = 0;  // of the last sweep
};

}  // namespace symshape::core
