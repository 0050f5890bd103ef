// The reports of `check`, `explain` and `ranges`. Each text ends with a newline.
#pragma once

#include "core/queries/check.hpp"
#include "core/queries/explain.hpp"
#include "core/queries/ranges.hpp"
#include "host/reports/document.hpp"
#include "host/reports/output.hpp"

namespace symshape::host {

void check_text(const core::Analysis& analysis, const core::CheckResult& result, Output& out);
Document check_json(const core::Analysis& analysis, const core::CheckResult& result);

void explain_text(const core::Analysis& analysis, const core::Explanation& explanation, Output& out);
Document explain_json(const core::Analysis& analysis, const core::Explanation& explanation);

void ranges_text(const core::Analysis& analysis, const core::Ranges& ranges, bool all_values, Output& out);
Document ranges_json(const core::Analysis& analysis, const core::Ranges& ranges);

}  // namespace symshape::host
