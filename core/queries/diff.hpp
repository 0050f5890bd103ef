// Whether a new model can stand in for an old one.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/queries/check.hpp"

namespace symshape::core {

// A request that one model accepts, and that the other refuses or answers in other shapes.
struct Difference {
  std::vector<NamedInput> request;
  bool is_refused;
  std::string reason;  // safe to print
};

// Whether one model accepts every request that another does.
struct Coverage {
  std::optional<Difference> difference{};
  Cause cause = Cause::none;  // without a difference, why that is not proved
  std::vector<std::string> doubts{};
  std::vector<std::string> guards{};  // the proof holds as far as these do; only a size without a limit passes them
};

struct Diff {
  Coverage of_old;  // by the new model, which must also give the same outputs
  Coverage of_new;  // by the old one
};

// Inputs match by name and axis. Outputs match by name, or by position if the models share no output's name. What is
// stated of either model's inputs narrows the question for both. Throws Error.
Diff diff(const Analysis& old_model, const Analysis& new_model);

}  // namespace symshape::core
