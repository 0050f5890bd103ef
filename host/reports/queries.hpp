// The reports of `check`, `explain` and `ranges`. Each ends with a newline.
#pragma once

#include "core/queries/check.hpp"
#include "core/queries/explain.hpp"
#include "core/queries/ranges.hpp"
#include "host/reports/output.hpp"

namespace symshape::host {

void check_text(const core::Analysis& analysis, const core::CheckResult& result, Output& out);
void check_json(const core::Analysis& analysis, const core::CheckResult& result, Output& out);

void explain_text(const core::Analysis& analysis, const core::Explanation& explanation, Output& out);
void explain_json(const core::Analysis& analysis, const core::Explanation& explanation, Output& out);

void ranges_text(const core::Analysis& analysis, const core::Ranges& ranges, Output& out);
void ranges_json(const core::Analysis& analysis, const core::Ranges& ranges, Output& out);

}  // namespace symshape::host
