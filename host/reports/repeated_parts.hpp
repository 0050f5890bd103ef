// Shortens a text report's formulas by naming the long parts that they repeat.
#pragma once

#include <string>
#include <vector>

#include "host/reports/text_table.hpp"

namespace symshape::host {

// Writes `$1`, `$2` and so on for such parts, and gives a row that defines each.
std::vector<TextRow> name_repeated_parts(const std::vector<std::string*>& formulas);

}  // namespace symshape::host
