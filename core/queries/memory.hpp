// The peak of live activation bytes over ranges of input sizes.
#pragma once

#include <optional>
#include <vector>

#include "core/queries/size_space.hpp"
#include "core/queries/timeline.hpp"

namespace symshape::core {

// Of activations that are live at once, in execution order, unfused and without workspace.
struct Peak {
  std::optional<int64_t> bytes;  // none if no limit is known
  NodeId node = kNoNode;
  bool exact = false;            // otherwise an upper bound
  std::vector<ValueId> unsized;  // activations with no known bound, which `bytes` leaves out
};

struct BudgetFit {
  SymbolId symbol;
  std::optional<int64_t> largest;  // up to which the peak fits, whatever the other sizes; none if no value is sure to
  int64_t peak_bytes = 0;          // there, or else at the symbol's least value
  bool exact = false;              // otherwise that peak is an upper bound
};

class MemoryProfile {
 public:
  // Both must outlive it. `sample` is some valid sizes, if any are known, and otherwise their ranges.
  MemoryProfile(const Analysis& analysis, SizeSpace& space, const Box& sample);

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
