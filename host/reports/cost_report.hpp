// The report of `cost`.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/memory/planner.hpp"
#include "core/queries/cost.hpp"
#include "host/reports/document.hpp"
#include "host/reports/output.hpp"

namespace symshape::host {

struct CostFindings {
  std::unique_ptr<const core::Costs> costs;
  // Of one request.
  std::optional<core::ArenaLayout> arena{};
  std::vector<std::string> doubts{};  // why it may not run
};

void cost_text(const CostFindings& findings, Output& out);
Document cost_json(const CostFindings& findings);

}  // namespace symshape::host
