#include <algorithm>

#include "core/base/text.hpp"
#include "host/reports/findings.hpp"
#include "host/reports/queries.hpp"
#include "host/reports/text_table.hpp"

namespace symshape::host {
namespace {

class ExplainReport {
 public:
  ExplainReport(const core::Analysis& analysis, const core::Explanation& explanation)
      : analysis_(analysis),
        graph_(*analysis.graph),
        explanation_(explanation),
        print_(analysis.algebra, analysis.symbol_names) {}

  void write_text(Output& out) {
    const core::ValueId id = explanation_.value;
    out << core::printable(name_of(id)) << "  " << core::describe(*analysis_.values[id], print_)
        << (analysis_.assumed[id] ? " (assumed)" : "") << "  from " << source_of(graph_.values[id].producer, id)
        << "\n";
    if (explanation_.rank_lost_at != core::kNoNode) out << "its rank is unknown since " << rank_loss() << "\n";
    for (size_t axis = 0; axis < explanation_.dims.size(); ++axis) {
      write_section("axis " + std::to_string(axis), history_rows(explanation_.dims[axis]), out);
    }
    for (const core::DimensionHistory& history : explanation_.items) write_section("items", history_rows(history), out);
  }

  Document document() {
    const core::NodeId lost_at = explanation_.rank_lost_at;
    Document report;
    report.field("value", as_unicode(name_of(explanation_.value)));
    report.field("type", core::describe(*analysis_.values[explanation_.value], print_));
    report.field("rank_lost_at", lost_at == core::kNoNode ? Entry() : Entry(core::node_label(graph_, lost_at)));
    report.begin_list("dims");
    for (const core::DimensionHistory& history : explanation_.dims) report.item(history_entry(history));
    report.begin_list("items");
    for (const core::DimensionHistory& history : explanation_.items) report.item(history_entry(history));
    return report;
  }

 private:
  [[nodiscard]] const core::Port* input_of(core::ValueId id) const {
    const auto found = std::ranges::find(graph_.inputs, id, &core::Port::value);
    return found == graph_.inputs.end() ? nullptr : &*found;
  }

  [[nodiscard]] std::string_view name_of(core::ValueId id) const {
    return input_of(id) != nullptr ? input_of(id)->name : graph_.values[id].name;
  }

  [[nodiscard]] std::string source_of(core::NodeId node, core::ValueId id) const {
    if (input_of(id) != nullptr) return "input " + core::printable(name_of(id));
    if (node != core::kNoNode) return core::node_label(graph_, node);
    const bool is_constant = std::ranges::find(graph_.constants, id) != graph_.constants.end();
    return (is_constant ? "constant " : "argument ") + core::printable(name_of(id));
  }

  [[nodiscard]] bool lacks_rule(core::NodeId node) const {
    return std::ranges::count(analysis_.missing_rules, graph_.nodes[node].type, &core::MissingRule::type) > 0;
  }

  [[nodiscard]] std::string rank_loss() const {
    const core::NodeId node = explanation_.rank_lost_at;
    return core::node_label(graph_, node) + (lacks_rule(node) ? ", which has no rule" : "");
  }

  std::vector<TextRow> history_rows(const core::DimensionHistory& history) {
    constexpr size_t kFirstShown = 6, kLastShown = 10;
    std::vector<TextRow> rows;
    for (const core::SizeChange& change : history.changes) {
      rows.push_back({print_(change.size), source_of(change.node, change.value)});
    }
    if (rows.size() > kFirstShown + kLastShown + 1) {
      rows[kFirstShown] = {"(" + std::to_string(rows.size() - kFirstShown - kLastShown) +
                           " more; --format json lists them)"};
      rows.erase(rows.begin() + kFirstShown + 1, rows.end() - kLastShown);
    }
    for (const core::SymbolId id : history.open) {
      const SymbolText symbol = symbol_text(analysis_, id, print_);
      const core::NodeId origin = analysis_.symbols[id].origin;
      rows.push_back({bounds_text(symbol), !symbol.op           ? "left open by an input's type"
                                           : lacks_rule(origin) ? "opened by " + *symbol.op + ", which has no rule"
                                                                : "opened by " + *symbol.op});
    }
    return rows;
  }

  Entry history_entry(const core::DimensionHistory& history) {
    Entry steps = Entry::array();
    for (const core::SizeChange& change : history.changes) {
      Entry from = Entry::array();
      for (const core::Expr size : change.from) from.push_back(formula_entry(analysis_.algebra, size, print_));
      const bool has_op = change.node != core::kNoNode;
      steps.push_back({{"op", has_op ? Entry(core::node_label(graph_, change.node)) : Entry()},
                       {"value", as_unicode(name_of(change.value))},
                       {"size", formula_entry(analysis_.algebra, change.size, print_)},
                       {"from", from}});
    }
    Entry open = Entry::object();
    for (const core::SymbolId id : history.open) {
      open[analysis_.symbol_names[id]] = or_null(symbol_text(analysis_, id, print_).op);
    }
    return {{"size", formula_entry(analysis_.algebra, history.size, print_)}, {"steps", steps}, {"opened_by", open}};
  }

  const core::Analysis& analysis_;
  const core::Graph& graph_;
  const core::Explanation& explanation_;
  core::Printer print_;
};

}  // namespace

void explain_text(const core::Analysis& analysis, const core::Explanation& explanation, Output& out) {
  ExplainReport(analysis, explanation).write_text(out);
}

Document explain_json(const core::Analysis& analysis, const core::Explanation& explanation) {
  return ExplainReport(analysis, explanation).document();
}

}  // namespace symshape::host
