// C++ source for the ops of a model that lack a rule. Text from the model appears in it only as string literals.
#pragma once

#include <set>
#include <string>
#include <string_view>

#include "core/infer/analysis.hpp"

namespace symshape::host {

struct Stubs {
  std::set<std::string_view> ops;
  std::string rules;
  std::string registrations;
  std::string tests;
};

Stubs stubs_for(const core::Analysis& analysis);

// "MyOp v2" gives "my_op_v2". Empty if the text has no ASCII letter or digit.
std::string snake_case(std::string_view text);

}  // namespace symshape::host
