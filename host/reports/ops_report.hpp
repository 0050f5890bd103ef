// The report of `ops`.
#pragma once

#include "core/abi/rule_table.hpp"
#include "host/reports/output.hpp"

namespace symshape::host {

void ops_text(const core::RuleTable& rules, Output& out);
void ops_json(const core::RuleTable& rules, Output& out);

}  // namespace symshape::host
