#include <algorithm>
#include <set>

#include "core/base/text.hpp"
#include "core/infer/duties.hpp"
#include "host/reports/infer_report.hpp"
#include "host/reports/repeated_parts.hpp"
#include "host/reports/text_table.hpp"

namespace symshape::host {
namespace {

class TextReport {
 public:
  TextReport(const core::Analysis& analysis, Output& out)
      : analysis_(analysis), graph_(*analysis.graph), print_(analysis.algebra, analysis.symbol_names), out_(out) {}

  void write(bool all_values, const std::optional<Timings>& timings) {
    const std::optional<WorksText> works = works_text(analysis_);
    section("works", {{works ? works->text : "no sizes were found that meet the conditions"}});
    write_ports_and_needs();
    section("indices", shortened(duty_rows(), all_values));
    section("pins", shortened(pin_rows(), all_values));
    section("open", shortened(open_rows(), all_values));
    section("on data", data_rows(all_values));
    section("guards", guard_rows(all_values));
    section("no rule", missing_rule_rows());
    section("assumes", sentence_rows(analysis_.assumptions));
    section("caveats", sentence_rows(analysis_.contract.caveats));
    if (all_values) section("values", value_rows());
    if (timings)
      section("seconds", {{"load", std::to_string(timings->load)}, {"infer", std::to_string(timings->infer)}});
  }

 private:
  void section(std::string_view heading, const std::vector<TextRow>& rows) { write_section(heading, rows, out_); }

  static std::vector<TextRow> shortened(std::vector<TextRow> rows, bool keep_all) {
    constexpr size_t kShown = 10;
    if (keep_all || rows.size() <= kShown + 1) return rows;
    const size_t rest = rows.size() - kShown;
    rows.resize(kShown);
    rows.push_back({"(and " + std::to_string(rest) + " more; --all lists them)"});
    return rows;
  }

  TextRow value_row(std::string_view name, core::ValueId id) {
    return {core::printable(name),
            core::describe(*analysis_.values[id], print_) + (analysis_.assumed[id] ? " (assumed)" : "")};
  }

  void write_ports_and_needs() {
    std::vector<TextRow> inputs;
    for (const core::Port& input : graph_.inputs) {
      inputs.push_back({core::printable(input.name), core::describe(*analysis_.inputs[inputs.size()], print_)});
    }
    std::vector<TextRow> outputs;
    for (const core::Port& output : graph_.outputs) outputs.push_back(value_row(output.name, output.value));
    std::vector<TextRow> needs = condition_rows();
    std::vector<std::string*> formulas;
    formulas.reserve(outputs.size() + needs.size());
    for (TextRow& row : outputs) formulas.push_back(&row.right);
    for (TextRow& row : needs) formulas.push_back(&row.left);
    const std::vector<TextRow> parts = name_repeated_parts(formulas);
    const size_t width = std::max(left_width(inputs), left_width(outputs));
    write_section("inputs", inputs, width, out_);
    write_section("outputs", outputs, width, out_);
    section("needs", needs);
    section("where", parts);
  }

  [[nodiscard]] std::vector<TextRow> duty_rows() const {
    std::vector<TextRow> rows;
    for (const core::Duty& duty : analysis_.duties) {
      rows.push_back({core::duty_text(analysis_, duty), core::node_label(graph_, duty.node, false)});
    }
    return rows;
  }

  std::vector<TextRow> value_rows() {
    std::vector<TextRow> rows;
    for (core::ValueId id = 0; id < graph_.values.size(); ++id) {
      const core::ValueSlot& slot = graph_.values[id];
      if (slot.name.empty()) continue;
      rows.push_back(value_row(slot.name, id));
      if (slot.producer != core::kNoNode) rows.back().right += "  " + core::node_label(graph_, slot.producer, false);
    }
    return rows;
  }

  [[nodiscard]] std::string first_of(core::NodeId first, size_t count) const {
    return core::node_label(graph_, first, false) + (count > 1 ? " (and " + std::to_string(count - 1) + " more)" : "");
  }

  [[nodiscard]] std::vector<TextRow> rows_of(const std::vector<ConditionText>& conditions) const {
    std::vector<TextRow> rows;
    rows.reserve(conditions.size());
    for (const ConditionText& condition : conditions) {
      rows.push_back({condition.holds + (condition.assumed ? " (assumed)" : ""),
                      first_of(condition.ops[0], condition.ops.size()) + "; " +
                          (condition.advice.empty() ? condition.message : condition.advice)});
    }
    return rows;
  }

  std::vector<TextRow> condition_rows() {
    const std::vector<TextRow> rows = rows_of(conditions_on_inputs(analysis_, print_));
    return rows.empty() ? std::vector<TextRow>{{"nothing of the input sizes"}} : rows;
  }

  // Few requests come near a guard, so they share one line unless all are asked for.
  std::vector<TextRow> guard_rows(bool each_with_its_op) {
    constexpr size_t kLineLength = 100;
    std::vector<TextRow> rows;
    for (const core::Guard& guard : analysis_.guards) {
      if (!guard.is_remote) rows.push_back({print_(guard.condition), first_of(guard.ops[0], guard.ops.size())});
    }
    if (each_with_its_op || rows.empty()) return rows;
    std::string line;
    size_t left_out = 0;
    for (const TextRow& row : rows) {
      if (!line.empty() && line.size() + row.left.size() > kLineLength) {
        ++left_out;
      } else {
        line += (line.empty() ? "the formulas hold while " : ", ") + row.left;
      }
    }
    return {{line + (left_out == 0 ? "" : " (and " + std::to_string(left_out) + " more; --all lists them)")}};
  }

  [[nodiscard]] std::vector<TextRow> pin_rows() const {
    std::vector<TextRow> rows;
    for (const core::Pin& pin : core::pins(analysis_)) rows.push_back({pin_text(analysis_, pin)});
    return rows;
  }

  // No choice of sizes settles these, so they are only summed up.
  std::vector<TextRow> data_rows(bool list_all) {
    const std::vector<ConditionText> conditions = conditions_on_data(analysis_, print_);
    if (list_all || conditions.empty()) return rows_of(conditions);
    std::set<core::NodeId> ops;
    for (const ConditionText& condition : conditions) ops.insert(condition.ops.begin(), condition.ops.end());
    const bool is_one = conditions.size() == 1;
    return {{std::to_string(conditions.size()) + (is_one ? " condition" : " conditions") + " on open sizes, at " +
             first_of(*ops.begin(), ops.size()) + "; --all lists " + (is_one ? "it" : "them")}};
  }

  std::vector<TextRow> open_rows() {
    // The outputs' symbols come first, since the list may be cut short.
    std::vector<bool> is_in_output(analysis_.symbols.size());
    for (const core::Port& output : graph_.outputs) {
      for (const core::Expr dim : analysis_.values[output.value]->dims) {
        for (const core::SymbolId id : analysis_.algebra.symbols_in(dim)) is_in_output[id] = true;
      }
    }
    std::vector<core::SymbolId> symbols = analysis_.open_sizes;
    std::ranges::stable_partition(symbols, [&](core::SymbolId id) -> bool { return is_in_output[id]; });
    std::vector<TextRow> rows;
    for (const core::SymbolId id : symbols) {
      const SymbolText symbol = symbol_text(analysis_, id, print_);
      rows.push_back({bounds_text(symbol), symbol.op.value_or("left open by an input's type")});
    }
    return rows;
  }

  [[nodiscard]] std::vector<TextRow> missing_rule_rows() const {
    std::vector<TextRow> rows;
    rows.reserve(analysis_.missing_rules.size());
    for (const core::MissingRule& missing : analysis_.missing_rules) {
      rows.push_back({core::printable(graph_.op_types[missing.type].name), first_of(missing.first, missing.count)});
    }
    return rows;
  }

  const core::Analysis& analysis_;
  const core::Graph& graph_;
  core::Printer print_;
  Output& out_;
};

}  // namespace

void infer_text(const core::Analysis& analysis, bool all_values, const std::optional<Timings>& timings, Output& out) {
  TextReport(analysis, out).write(all_values, timings);
}

}  // namespace symshape::host
