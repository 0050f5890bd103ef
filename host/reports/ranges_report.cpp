#include <algorithm>
#include <array>
#include <cstdio>

#include "core/base/text.hpp"
#include "host/reports/queries.hpp"
#include "host/reports/text_table.hpp"

namespace symshape::host {
namespace {

// "512 bytes", "1.5 GiB"
std::string memory_text(int64_t bytes) {
  constexpr std::array kUnits{"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  if (bytes < 1024) return std::to_string(bytes) + " bytes";
  double amount = static_cast<double>(bytes) / 1024;
  size_t unit = 0;
  for (; amount >= 1024; ++unit) amount /= 1024;
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.1f %s", amount, kUnits[unit]);
  return text.data();
}

// With a backslash before each character that a shell might read more into.
std::string shell_word(const std::string& text) {
  constexpr std::string_view kSpecial = " !\"#$&'()*;<>?[\\]^`{|}~";
  std::string word;
  for (const char c : text) {
    if (kSpecial.find(c) != std::string_view::npos) word += '\\';
    word += c;
  }
  return word;
}

class RangesReport {
 public:
  RangesReport(const core::Analysis& analysis, const core::Ranges& ranges)
      : analysis_(analysis), graph_(*analysis.graph), ranges_(ranges), is_nested_(graph_.nodes.size(), true) {
    for (const core::NodeId node : graph_.regions[core::kMainRegion].nodes) is_nested_[node] = false;
  }

  // The summary comes last, where a terminal leaves it in view.
  void write_text(Output& out) const {
    std::vector<TextRow> values, inputs, outputs;
    for (core::ValueId id = 0; id < graph_.values.size(); ++id) {
      if (is_listed(id)) values.push_back(value_row(graph_.values[id].name, id));
    }
    for (const core::Port& port : graph_.inputs) inputs.push_back(value_row(port.name, port.value));
    for (const core::Port& port : graph_.outputs) outputs.push_back(value_row(port.name, port.value));
    write_section("values", values, out);
    write_section("inputs", inputs, out);
    write_section("outputs", outputs, out);
    write_section("peak", peak_rows(), out);
    write_section("budget", budget_rows(), out);
    if (ranges_.profiles) write_section("trtexec", {{trtexec_flags()}}, out);
    write_section("caveats", sentence_rows(analysis_.contract.caveats), out);
  }

  [[nodiscard]] Document document() const {
    Document report;
    write_peak(report);
    if (ranges_.budget_bytes) report.field("budget", budget_entry());
    if (ranges_.profiles) report.field("trtexec", trtexec_flags());
    report.sentences("unlimited", unlimited_names());
    report.sentences("caveats", analysis_.contract.caveats);
    report.begin_map("inputs");
    for (const core::Port& port : graph_.inputs) report.member(port.name, value_entry(port.value));
    report.begin_map("outputs");
    for (const core::Port& port : graph_.outputs) report.member(port.name, value_entry(port.value));
    report.begin_map("values");
    for (core::ValueId id = 0; id < graph_.values.size(); ++id) {
      if (!graph_.values[id].name.empty()) report.member(graph_.values[id].name, value_entry(id));
    }
    return report;
  }

 private:
  // Inputs have a section of their own, and weights have one shape.
  [[nodiscard]] bool is_listed(core::ValueId id) const {
    return !graph_.values[id].name.empty() && graph_.values[id].producer != core::kNoNode;
  }

  // Ranges are over all valid sizes, and a region may run at only some of them.
  [[nodiscard]] bool is_exact(core::ValueId id, const core::Value& value) const {
    const core::NodeId producer = graph_.values[id].producer;
    const auto is_reached = [&](core::Expr dim) {
      const core::SizeRange& range = ranges_.of(dim);
      const bool always_exists = producer == core::kNoNode || !is_nested_[producer];
      return range.exact && (always_exists || range.least == range.greatest);
    };
    return std::ranges::all_of(value.dims, is_reached) &&
           std::ranges::all_of(value.items, [&](const core::Value* item) { return is_exact(id, *item); });
  }

  [[nodiscard]] core::SizedValue sized(const core::Value& value) const {
    core::SizedValue result{&value};
    for (const core::Expr dim : value.dims) {
      result.dims.push_back({ranges_.of(dim).least, ranges_.of(dim).greatest.value_or(INT64_MAX)});
    }
    for (const core::Value* item : value.items) result.items.push_back(sized(*item));
    return result;
  }

  [[nodiscard]] TextRow value_row(std::string_view name, core::ValueId id) const {
    const core::Value& value = *analysis_.values[id];
    return {core::printable(name), core::type_text(sized(value)) + (is_exact(id, value) ? "" : " (bounds)") +
                                       (analysis_.assumed[id] ? " (assumed)" : "")};
  }

  [[nodiscard]] Entry type_entry(core::ValueId id, const core::Value& value) const {
    if (value.kind == core::Value::Kind::pattern_list) return {{"item", type_entry(id, *value.items[0])}};
    if (value.kind == core::Value::Kind::list) {
      Entry items = Entry::array();
      for (const core::Value* item : value.items) items.push_back(type_entry(id, *item));
      return {{"items", items}};
    }
    if (!value.has_rank) return {{"min", nullptr}, {"max", nullptr}};
    Entry entry{{"min", Entry::array()}, {"max", Entry::array()}};
    for (const core::Expr dim : value.dims) {
      entry["min"].push_back(ranges_.of(dim).least);
      entry["max"].push_back(or_null(ranges_.of(dim).greatest));
    }
    if (!is_exact(id, value)) entry["exact"] = false;
    return entry;
  }

  [[nodiscard]] Entry value_entry(core::ValueId id) const {
    Entry entry = type_entry(id, *analysis_.values[id]);
    if (analysis_.assumed[id]) entry["assumed"] = true;
    return entry;
  }

  [[nodiscard]] std::vector<std::string> unlimited_names() const {
    std::vector<std::string> names;
    names.reserve(ranges_.unlimited.size());
    for (const core::SymbolId id : ranges_.unlimited) names.push_back(analysis_.symbol_names[id]);
    return names;
  }

  [[nodiscard]] std::vector<TextRow> peak_rows() const {
    const core::Peak& peak = ranges_.peak;
    if (const std::vector<std::string> names = unlimited_names(); !peak.bytes) {
      return {{names.empty()
                   ? "no limit found; narrow the --dim ranges, or give the inputs that set sizes with --value"
                   : "no limit; give a range for " + core::in_words(names) + ", as in --dim " + names[0] + "=1..64"}};
    }
    std::vector<TextRow> rows{{(peak.exact || !peak.unsized.empty() ? "" : "at most ") + memory_text(*peak.bytes) +
                               (peak.node == core::kNoNode ? "" : " at " + core::node_label(graph_, peak.node))},
                              {"of live activations in execution order, unfused, without weights or workspace"}};
    if (!peak.unsized.empty()) {
      const size_t more = peak.unsized.size() - 1;
      rows.push_back({"not a bound: it leaves out " + core::in_quotes(graph_.values[peak.unsized[0]].name) +
                      (more > 0 ? " and " + std::to_string(more) + " more" : "") + ", whose size has no known limit"});
    }
    return rows;
  }

  void write_peak(Document& report) const {
    const core::Peak& peak = ranges_.peak;
    Entry unsized = Entry::array();
    for (const core::ValueId id : peak.unsized) unsized.push_back(as_unicode(graph_.values[id].name));
    report.field("peak_bytes", unsized.empty() ? or_null(peak.bytes) : Entry());
    report.field("peak", {{"op", peak.node == core::kNoNode ? Entry() : Entry(core::node_label(graph_, peak.node))},
                          {"exact", peak.exact && unsized.empty()},
                          {"sized_bytes", or_null(peak.bytes)},
                          {"unsized", unsized}});
  }

  [[nodiscard]] std::vector<TextRow> budget_rows() const {
    if (!ranges_.budget_bytes) return {};
    const std::string budget = memory_text(*ranges_.budget_bytes);
    std::vector<TextRow> rows;
    for (const core::BudgetFit& fit : ranges_.fits) {
      const std::string& name = analysis_.symbol_names[fit.symbol];
      const std::string peak = memory_text(fit.peak_bytes);
      rows.push_back(
          {fit.largest ? name + " up to " + std::to_string(*fit.largest) + " fits in " + budget + " (peak " + peak + ")"
                       : "no " + name + " fits in " + budget + "; the least takes " + peak});
    }
    if (rows.empty())
      rows.push_back({ranges_.peak.bytes <= ranges_.budget_bytes ? "the one set of sizes fits in " + budget
                                                                 : "the one set of sizes does not fit in " + budget});
    if (rows.size() > 1) rows.push_back({"each with the other sizes anywhere in their ranges"});
    return rows;
  }

  [[nodiscard]] Entry budget_entry() const {
    Entry largest = Entry::object();
    for (const core::BudgetFit& fit : ranges_.fits) largest[analysis_.symbol_names[fit.symbol]] = or_null(fit.largest);
    return {{"bytes", *ranges_.budget_bytes}, {"largest", largest}};
  }

  // "x:1x3x32x32,y:1x4". trtexec wants a name with a colon in single quotes.
  [[nodiscard]] std::string trtexec_shapes(const std::vector<std::vector<int64_t>>& shapes) const {
    std::string text;
    for (size_t i = 0; i < shapes.size(); ++i) {
      if (shapes[i].empty()) continue;
      const std::string name = core::printable(graph_.inputs[i].name);
      text += (text.empty() ? "" : ",") + (name.find(':') == std::string::npos ? name : '\'' + name + '\'');
      for (size_t axis = 0; axis < shapes[i].size(); ++axis)
        text += (axis == 0 ? ':' : 'x') + std::to_string(shapes[i][axis]);
    }
    return shell_word(text);
  }

  [[nodiscard]] std::string trtexec_flags() const {
    const core::Profiles& profiles = *ranges_.profiles;
    return "--minShapes=" + trtexec_shapes(profiles.min) + " --optShapes=" + trtexec_shapes(profiles.opt) +
           " --maxShapes=" + trtexec_shapes(profiles.max);
  }

  const core::Analysis& analysis_;
  const core::Graph& graph_;
  const core::Ranges& ranges_;
  std::vector<bool> is_nested_;  // by NodeId
};

}  // namespace

void ranges_text(const core::Analysis& analysis, const core::Ranges& ranges, Output& out) {
  RangesReport(analysis, ranges).write_text(out);
}

Document ranges_json(const core::Analysis& analysis, const core::Ranges& ranges) {
  return RangesReport(analysis, ranges).document();
}

}  // namespace symshape::host
