// The reports of `check`, `explain` and `ranges`. Each ends with a newline.
#pragma once

#include <string>

#include "core/queries/check.hpp"
#include "core/queries/explain.hpp"
#include "core/queries/ranges.hpp"

namespace symshape::host {

std::string check_text(const core::Analysis& analysis, const core::CheckResult& result);
std::string check_json(const core::Analysis& analysis, const core::CheckResult& result);

std::string explain_text(const core::Analysis& analysis, const core::Explanation& explanation);
std::string explain_json(const core::Analysis& analysis, const core::Explanation& explanation);

std::string ranges_text(const core::Analysis& analysis, const core::Ranges& ranges);
std::string ranges_json(const core::Analysis& analysis, const core::Ranges& ranges);

}  // namespace symshape::host
