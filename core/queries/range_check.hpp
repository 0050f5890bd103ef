// Whether a model runs at every size in the stated ranges.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/queries/check.hpp"

namespace symshape::core {

struct RangeCheck {
  // Of the counterexample if there is one, and otherwise of all the sizes, with no outputs. It has a basis.
  CheckResult result;
  std::optional<std::vector<NamedInput>> counterexample{};
  std::string place{};                // of the counterexample: "seq = 513"
  std::vector<std::string> guards{};  // the verdict holds as far as these do; only a size without a limit passes them
};

// The sizes of the inputs that `given` leaves out range over what the analysis and `narrowing` state. Only the latter's
// ranges and conditions are used. Throws Error.
RangeCheck check_ranges(const std::shared_ptr<const Analysis>& analysis, const Options& narrowing,
                        std::span<const NamedInput> given);

// Whether `given` leaves out an input about whose sizes something is stated, so that it asks about ranges.
bool asks_about_ranges(const Analysis& analysis, std::span<const NamedInput> given);

}  // namespace symshape::core
