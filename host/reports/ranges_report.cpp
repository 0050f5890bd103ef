#include <algorithm>
#include <unordered_map>

#include "core/base/text.hpp"
#include "core/queries/weights.hpp"
#include "host/reports/queries.hpp"
#include "host/reports/shell_word.hpp"
#include "host/reports/text_table.hpp"

namespace symshape::host {
namespace {

class RangesReport {
 public:
  RangesReport(const core::Analysis& analysis, const core::Ranges& ranges)
      : analysis_(analysis),
        graph_(*analysis.graph),
        ranges_(ranges),
        weight_bytes_(core::weight_bytes(analysis)),
        is_nested_(graph_.nodes.size(), true),
        is_constant_(graph_.values.size()) {
    for (size_t i = 0; i < graph_.inputs.size(); ++i) input_places_.emplace(graph_.inputs[i].value, i);
    for (const core::ValueId id : graph_.constants) is_constant_[id] = true;
    for (const core::NodeId node : graph_.regions[core::kMainRegion].nodes) is_nested_[node] = false;
  }

  void write_text(bool all_values, Output& out) const {
    write_section("budget", budget_rows(), out);
    write_section("trtexec", trtexec_rows(), out);
    write_section("peak", peak_rows(), out);
    std::vector<TextRow> inputs, outputs, values;
    for (const core::Port& port : graph_.inputs) inputs.push_back(value_row(port.name, port.value));
    for (const core::Port& port : graph_.outputs) outputs.push_back(value_row(port.name, port.value));
    for (core::ValueId id = 0; all_values && id < graph_.values.size(); ++id) {
      if (is_listed(id)) values.push_back(value_row(graph_.values[id].name, id));
    }
    write_section("inputs", inputs, out);
    write_section("outputs", outputs, out);
    write_section("while", sentence_rows(ranges_.guards.bounding), out);
    write_section("caveats", sentence_rows(caveats()), out);
    write_section("values", values, out);
  }

  [[nodiscard]] Document document() const {
    Document report;
    write_peak(report);
    if (ranges_.budget) report.field("budget", budget_entry());
    if (ranges_.profiles) {
      report.field("trtexec", trtexec_flags(" "));
      report.begin_list("profiles");
      for (const core::Profile& profile : ranges_.profiles->profiles) {
        report.item({{"min", by_input(profile.min)}, {"opt", by_input(profile.opt)}, {"max", by_input(profile.max)}});
      }
    }
    report.sentences("unlimited", names_of(ranges_.unlimited));
    report.sentences("while", ranges_.guards.bounding);
    report.sentences("caveats", caveats());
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
  [[nodiscard]] std::vector<std::string> caveats() const {
    std::vector<std::string> texts = analysis_.contract.caveats;
    texts.insert(texts.end(), ranges_.guards.passed.begin(), ranges_.guards.passed.end());
    if (ranges_.profiles && !ranges_.profiles->uncovered.empty()) {
      texts.push_back("the profiles leave out some values of " + core::in_words(names_of(ranges_.profiles->uncovered)));
    }
    return texts;
  }

  [[nodiscard]] const core::Value& value_of(core::ValueId id) const {
    if (ranges_.guards.passed.empty()) return *analysis_.values[id];
    const auto input = input_places_.find(id);
    return input == input_places_.end() ? *analysis_.values[id] : *analysis_.inputs[input->second];
  }

  // Past a guard, even a size that seems fixed may not be.
  [[nodiscard]] core::SizeRange range_of(core::ValueId id, core::Expr dim) const {
    const bool is_computed = !input_places_.contains(id) && !is_constant_[id];
    return is_computed && !ranges_.guards.passed.empty() ? core::SizeRange{} : ranges_.of(dim);
  }

  // Inputs have a section of their own, and weights have one shape.
  [[nodiscard]] bool is_listed(core::ValueId id) const {
    return !graph_.values[id].name.empty() && graph_.values[id].producer != core::kNoNode;
  }

  // Ranges are over all valid sizes, and a region may run at only some of them.
  [[nodiscard]] bool is_exact(core::ValueId id, const core::Value& value) const {
    const core::NodeId producer = graph_.values[id].producer;
    const auto is_reached = [&](core::Expr dim) {
      const core::SizeRange range = range_of(id, dim);
      const bool always_exists = producer == core::kNoNode || !is_nested_[producer];
      return range.exact && (always_exists || range.least == range.greatest);
    };
    return std::ranges::all_of(value.dims, is_reached) &&
           std::ranges::all_of(value.items, [&](const core::Value* item) { return is_exact(id, *item); });
  }

  [[nodiscard]] core::SizedValue sized(core::ValueId id, const core::Value& value) const {
    core::SizedValue result{&value};
    for (const core::Expr dim : value.dims) {
      result.dims.push_back({range_of(id, dim).least, range_of(id, dim).greatest.value_or(INT64_MAX)});
    }
    for (const core::Value* item : value.items) result.items.push_back(sized(id, *item));
    return result;
  }

  [[nodiscard]] TextRow value_row(std::string_view name, core::ValueId id) const {
    const core::Value& value = value_of(id);
    return {core::printable(name), core::type_text(sized(id, value)) + (is_exact(id, value) ? "" : " (bounds)") +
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
      entry["min"].push_back(range_of(id, dim).least);
      entry["max"].push_back(or_null(range_of(id, dim).greatest));
    }
    if (!is_exact(id, value)) entry["exact"] = false;
    return entry;
  }

  [[nodiscard]] Entry value_entry(core::ValueId id) const {
    Entry entry = type_entry(id, value_of(id));
    if (analysis_.assumed[id]) entry["assumed"] = true;
    return entry;
  }

  [[nodiscard]] std::vector<std::string> names_of(std::span<const core::SymbolId> symbols) const {
    std::vector<std::string> names;
    names.reserve(symbols.size());
    for (const core::SymbolId id : symbols) names.push_back(analysis_.symbol_names[id]);
    return names;
  }

  [[nodiscard]] std::vector<TextRow> peak_rows() const {
    const core::Peak& peak = ranges_.peak;
    if (!ranges_.guards.passed.empty()) return {{"unknown; narrow the --dim ranges"}};
    if (!peak.bytes) {
      const bool is_proved = !ranges_.unlimited.empty();
      const std::vector<std::string> names = names_of(is_proved ? ranges_.unlimited : ranges_.no_limit_found);
      return {{std::string(is_proved ? "no limit; " : "no limit found; ") +
               (names.empty() ? "narrow the --dim ranges, or give the inputs that set sizes with --value"
                              : "give a range for " + core::in_words(names) + ", as in --dim " + names[0] + "=1..64")}};
    }
    std::vector<TextRow> rows{{(peak.exact || !peak.unsized.empty() ? "" : "at most ") + bytes_text(*peak.bytes) +
                               (peak.node == core::kNoNode ? "" : " at " + core::node_label(graph_, peak.node))},
                              {"of live activations in execution order, unfused; views take no memory"},
                              {on_top_text()}};
    if (!peak.unsized.empty()) rows.push_back({"not a bound: it leaves out " + unsized_text()});
    return rows;
  }

  [[nodiscard]] std::string on_top_text() const {
    const std::string weights = weight_bytes_ ? bytes_text(*weight_bytes_) + " of weights" : "the weights";
    return (weight_bytes_ == 0 ? "a runtime's own workspace comes" : weights + " and a runtime's own workspace come") +
           " on top";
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
    report.field("weight_bytes", or_null(weight_bytes_));
  }

  [[nodiscard]] std::string unsized_text() const {
    const std::vector<core::ValueId>& unsized = ranges_.peak.unsized;
    const size_t more = unsized.size() - 1;
    return core::in_quotes(graph_.values[unsized[0]].name) +
           (more > 0 ? " and " + std::to_string(more) + " more" : "") + ", whose size has no known limit";
  }

  [[nodiscard]] std::vector<TextRow> budget_rows() const {
    if (!ranges_.budget) return {};
    const core::BudgetAnswer& answer = *ranges_.budget;
    const std::string budget = bytes_text(answer.bytes);
    if (!answer.is_known) {
      const bool has_unsized = !ranges_.peak.unsized.empty();
      return {{"unknown whether anything fits in " + budget + ": the peak " +
               (has_unsized ? "leaves out " + unsized_text() : "is unknown")}};
    }
    std::vector<TextRow> rows;
    for (const core::BudgetFit& fit : answer.fits) {
      const std::string& name = analysis_.symbol_names[fit.symbol];
      const std::string peak = (fit.exact ? "" : "at most ") + bytes_text(fit.peak_bytes);
      rows.push_back(
          {fit.largest ? name + " up to " + std::to_string(*fit.largest) + " fits in " + budget + " (peak " + peak + ")"
                       : "no " + name + (fit.exact ? " fits in " : " is sure to fit in ") + budget +
                             "; the least takes " + peak});
    }
    if (rows.empty()) {
      const char* fits = !answer.all_fit ? "may not fit" : *answer.all_fit ? "fits" : "does not fit";
      rows.push_back({std::string("the one set of sizes ") + fits + " in " + budget});
    }
    if (rows.size() > 1) rows.push_back({"each with the other sizes anywhere in their ranges"});
    rows.push_back({"for activations only: " + on_top_text()});
    return rows;
  }

  [[nodiscard]] Entry budget_entry() const {
    const core::BudgetAnswer& answer = *ranges_.budget;
    Entry largest = Entry::object();
    for (const core::BudgetFit& fit : answer.fits) largest[analysis_.symbol_names[fit.symbol]] = or_null(fit.largest);
    return {{"bytes", answer.bytes},
            {"largest", largest},
            {"known", answer.is_known},
            {"all_fit", or_null(answer.all_fit)}};
  }

  [[nodiscard]] std::string_view profiled_name(size_t index) const {
    return graph_.inputs[ranges_.profiles->inputs[index]].name;
  }

  [[nodiscard]] Entry by_input(const std::vector<std::vector<int64_t>>& shapes) const {
    Entry entry = Entry::object();
    for (size_t i = 0; i < shapes.size(); ++i) entry[as_unicode(profiled_name(i))] = shapes[i];
    return entry;
  }

  // "x:1x3x32x32,y:1x4". trtexec wants a name with a colon in single quotes.
  [[nodiscard]] std::string trtexec_shapes(const std::vector<std::vector<int64_t>>& shapes) const {
    std::string text;
    for (size_t i = 0; i < shapes.size(); ++i) {
      const std::string name = core::printable(profiled_name(i));
      text += (text.empty() ? "" : ",") + (name.find(':') == std::string::npos ? name : '\'' + name + '\'');
      for (size_t axis = 0; axis < shapes[i].size(); ++axis)
        text += (axis == 0 ? ':' : 'x') + std::to_string(shapes[i][axis]);
    }
    return shell_word(text);
  }

  [[nodiscard]] std::string trtexec_flags(const char* separator) const {
    const std::vector<core::Profile>& profiles = ranges_.profiles->profiles;
    std::string flags;
    for (size_t i = 0; i < profiles.size(); ++i) {
      if (profiles.size() > 1) flags += (i == 0 ? "" : separator) + ("--profile=" + std::to_string(i)) + ' ';
      flags += "--minShapes=" + trtexec_shapes(profiles[i].min) + " --optShapes=" + trtexec_shapes(profiles[i].opt) +
               " --maxShapes=" + trtexec_shapes(profiles[i].max);
    }
    return flags;
  }

  [[nodiscard]] std::vector<TextRow> trtexec_rows() const {
    if (!ranges_.profiles) return {};
    if (ranges_.profiles->profiles.empty()) return {{"no shape flags, since every input's shape is fixed"}};
    return {{trtexec_flags(" \\\n         ")}};
  }

  const core::Analysis& analysis_;
  const core::Graph& graph_;
  const core::Ranges& ranges_;
  std::optional<int64_t> weight_bytes_;
  std::vector<bool> is_nested_;    // by NodeId
  std::vector<bool> is_constant_;  // by ValueId
  std::unordered_map<core::ValueId, size_t> input_places_;
};

}  // namespace

void ranges_text(const core::Analysis& analysis, const core::Ranges& ranges, bool all_values, Output& out) {
  RangesReport(analysis, ranges).write_text(all_values, out);
}

Document ranges_json(const core::Analysis& analysis, const core::Ranges& ranges) {
  return RangesReport(analysis, ranges).document();
}

}  // namespace symshape::host
