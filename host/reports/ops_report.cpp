#include "host/reports/ops_report.hpp"

#include <utility>

#include "core/base/text.hpp"
#include "host/reports/json_writer.hpp"
#include "host/reports/text_table.hpp"

namespace symshape::host {

void ops_text(const core::RuleTable& rules, Output& out) {
  std::vector<TextRow> rows;
  for (const core::RuleEntry& entry : rules.entries()) {
    rows.push_back({core::printable(entry.op), core::printable(entry.pack->name)});
  }
  const size_t width = left_width(rows);
  for (const TextRow& row : rows) write_row(row, width, out);
}

void ops_json(const core::RuleTable& rules, Output& out) {
  out << "[";
  const char* separator = "\n  ";
  for (const core::RuleEntry& entry : rules.entries()) {
    out << std::exchange(separator, ",\n  ")
        << compact({{"op", as_unicode(entry.op)}, {"pack", as_unicode(entry.pack->name)}});
  }
  out << "\n]\n";
}

}  // namespace symshape::host
