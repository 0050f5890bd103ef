// The reports of `infer`.
#pragma once

#include <optional>

#include "core/infer/analysis.hpp"
#include "host/reports/findings.hpp"
#include "host/reports/output.hpp"

namespace symshape::host {

void infer_text(const core::Analysis& analysis, bool all_values, const std::optional<Timings>& timings, Output& out);
void infer_json(const core::Analysis& analysis, const std::optional<Timings>& timings, Output& out);

}  // namespace symshape::host
