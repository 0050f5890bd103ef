#include "host/reports/cost_report.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <set>

#include "core/base/text.hpp"
#include "host/reports/findings.hpp"
#include "host/reports/text_table.hpp"

namespace symshape::host {
namespace {

const char* cost_gap_text(core::CostGap gap) {
  switch (gap) {
    case core::CostGap::none: break;
    case core::CostGap::no_rule: return "it has no rule";
    case core::CostGap::unstated: return "its rule states no cost for it";
    case core::CostGap::runs_unknown: return "it is not known how often it runs";
    case core::CostGap::runs_differ: return "its cost may differ from one turn of a loop to the next";
    case core::CostGap::too_large: return "its cost does not fit in 64 bits";
  }
  return "";
}

// "12", "1500000000 (1.5 billion)"
std::string count_text(int64_t count) {
  constexpr std::array kUnits{"million", "billion", "trillion", "quadrillion", "quintillion"};
  double amount = static_cast<double>(count) / 1e6;
  if (amount < 1) return std::to_string(count);
  size_t unit = 0;
  for (; amount >= 1000; ++unit) amount /= 1000;
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), " (%.1f %s)", amount, kUnits[unit]);
  return std::to_string(count) + text.data();
}

std::string exact_bytes_text(int64_t bytes) {
  return std::to_string(bytes) + " bytes" + (bytes < 1024 ? "" : " (" + bytes_text(bytes) + ")");
}

std::string share_text(std::optional<double> share) {
  std::array<char, 16> text{};
  if (share) std::snprintf(text.data(), text.size(), "%5.1f%%  ", 100 * *share);
  return text.data();
}

class CostReport {
 public:
  explicit CostReport(const CostFindings& findings)
      : findings_(findings),
        costs_(*findings.costs),
        analysis_(*costs_.analysis),
        graph_(*analysis_.graph),
        print_(costs_.algebra, analysis_.symbol_names) {}

  void write_text(Output& out) {
    write_section("macs", macs_rows(), out);
    write_section("ops", op_rows(), out);
    write_section("omits", uncounted_rows(), out);
    write_section("weights", {{costs_.weight_bytes ? exact_bytes_text(*costs_.weight_bytes) : "unknown"}}, out);
    write_section("arena", arena_rows(), out);
    write_section("io", {{byte_formula_text(costs_.io_bytes)}}, out);
    write_section("inputs", port_rows(graph_.inputs, costs_.input_bytes), out);
    write_section("outputs", port_rows(graph_.outputs, costs_.output_bytes), out);
    std::vector<TextRow> open;
    for (const core::SymbolId id : costs_.open_sizes) {
      const SymbolText symbol = symbol_text(analysis_, id, print_);
      open.push_back({bounds_text(symbol), symbol.op.value_or("left open by an input's type")});
    }
    write_section("open", open, out);
    write_section("while", sentence_rows(guards()), out);
    write_section("caveats", sentence_rows(caveats()), out);
  }

  Document document() {
    Document report;
    report.field("macs", formula(costs_.macs));
    report.field("exact", costs_.is_exact());
    report.field("macs_range", {{"min", least_macs()}, {"max", or_null(greatest_macs())}});
    add_uncounted(report);
    report.field("weight_bytes", or_null(costs_.weight_bytes));
    report.field("io_bytes", formula(costs_.io_bytes));
    report.begin_map("ops");
    for (const core::OpTypeCost& cost : costs_.op_types) {
      const Entry percent = cost.share ? Entry(std::lround(100 * *cost.share)) : Entry();
      report.member(name_of(cost.type), {{"count", cost.count}, {"macs", formula(cost.macs)}, {"percent", percent}});
    }
    report.begin_map("percent_at");
    for (const auto& [symbol, size] : costs_.sample) report.member(analysis_.symbol_names[symbol], size);
    report.begin_map("input_bytes");
    for (size_t i = 0; i < graph_.inputs.size(); ++i)
      report.member(graph_.inputs[i].name, formula(costs_.input_bytes[i]));
    report.begin_map("output_bytes");
    for (size_t i = 0; i < graph_.outputs.size(); ++i)
      report.member(graph_.outputs[i].name, formula(costs_.output_bytes[i]));
    report.begin_map("open");
    for (const core::SymbolId id : costs_.open_sizes) {
      const core::Symbol& symbol = analysis_.symbols[id];
      const SymbolText text = symbol_text(analysis_, id, print_);
      report.member(text.name, {{"min", bound(symbol.lower, text.lower)},
                                {"max", bound(symbol.upper, text.upper)},
                                {"op", or_null(text.op)}});
    }
    report.sentences("while", guards());
    report.sentences("caveats", caveats());
    if (findings_.arena) add_arena(*findings_.arena, report);
    return report;
  }

 private:
  [[nodiscard]] std::string_view name_of(core::OpTypeId type) const { return graph_.op_types[type].name; }
  Entry formula(std::optional<core::Expr> e) { return e ? formula_entry(costs_.algebra, *e, print_) : Entry(); }
  // Without a formula of its own, a bound is the end of the symbol's range.
  Entry bound(std::optional<core::Expr> e, const std::optional<std::string>& text) {
    return e || !text ? formula(e) : Entry::parse(*text);
  }

  [[nodiscard]] int64_t least_macs() const { return costs_.macs ? costs_.macs_range.lower : 0; }
  [[nodiscard]] std::optional<int64_t> greatest_macs() const {
    const bool is_bounded = costs_.macs && costs_.uncounted.empty() && costs_.macs_range.has_upper();
    return is_bounded ? std::optional(costs_.macs_range.upper) : std::nullopt;
  }

  std::string count_formula_text(core::Expr e) {
    const std::optional<int64_t> count = costs_.algebra.as_constant(e);
    return count ? count_text(*count) : print_(e);
  }

  std::string byte_formula_text(std::optional<core::Expr> e) {
    if (!e) return "unknown";
    const std::optional<int64_t> bytes = costs_.algebra.as_constant(*e);
    return bytes ? exact_bytes_text(*bytes) : print_(*e) + " bytes";
  }

  std::vector<TextRow> macs_rows() {
    if (!costs_.macs) return {{"more than 64 bits can hold"}};
    std::vector<TextRow> rows{{(costs_.uncounted.empty() ? "" : "at least ") + count_formula_text(*costs_.macs)}};
    if (greatest_macs() && !costs_.algebra.as_constant(*costs_.macs))
      rows.push_back({"at most " + count_text(*greatest_macs())});
    return rows;
  }

  std::vector<TextRow> op_rows() {
    std::vector<TextRow> rows;
    for (const core::OpTypeCost& cost : costs_.op_types) {
      rows.push_back({share_text(cost.share) + core::printable(name_of(cost.type)) + " x" + std::to_string(cost.count),
                      count_formula_text(cost.macs)});
    }
    std::vector<std::string> sizes;
    for (const auto& [symbol, size] : costs_.sample)
      sizes.push_back(analysis_.symbol_names[symbol] + " = " + std::to_string(size));
    if (rows.size() > 1 && costs_.op_types[0].share && costs_.algebra.is_open(*costs_.macs))
      sizes.emplace_back("each type's open sizes at their costliest");
    if (!sizes.empty()) rows.push_back({"the shares are with " + core::in_words(sizes)});
    return rows;
  }

  [[nodiscard]] std::vector<TextRow> uncounted_rows() const {
    std::vector<TextRow> rows;
    for (const core::Uncounted& ops : costs_.uncounted) {
      const std::string others = ops.count > 1 ? " and " + std::to_string(ops.count - 1) + " more" : "";
      rows.push_back({core::printable(name_of(ops.type)),
                      core::node_label(graph_, ops.first, false) + others + ": " + cost_gap_text(ops.gap)});
    }
    return rows;
  }

  void add_uncounted(Document& report) const {
    report.begin_list("uncounted");
    std::set<std::string_view> listed;
    for (const core::Uncounted& ops : costs_.uncounted) {
      if (listed.insert(name_of(ops.type)).second) report.item(as_unicode(name_of(ops.type)));
    }
    report.begin_list("why_uncounted");
    for (const core::Uncounted& ops : costs_.uncounted) {
      report.item({{"op", as_unicode(name_of(ops.type))},
                   {"count", ops.count},
                   {"first", core::node_label(graph_, ops.first)},
                   {"reason", cost_gap_text(ops.gap)}});
    }
  }

  // Ports of one size, as the caches of a model's layers are, share a row.
  std::vector<TextRow> port_rows(std::span<const core::Port> ports, std::span<const std::optional<core::Expr>> bytes) {
    std::vector<TextRow> rows;
    for (size_t first = 0, end = 0; first < ports.size(); first = end) {
      while (end < ports.size() && bytes[end] == bytes[first]) ++end;
      const size_t more = end - first - 1;
      rows.push_back({core::printable(ports[first].name) + (more > 0 ? " and the next " + std::to_string(more) : ""),
                      byte_formula_text(bytes[first]) + (more > 0 && bytes[first] ? " each" : "")});
    }
    return rows;
  }

  [[nodiscard]] std::vector<TextRow> arena_rows() const {
    if (!findings_.arena) return {};
    const core::ArenaLayout& arena = *findings_.arena;
    std::vector<TextRow> rows{{exact_bytes_text(arena.bytes) + " for activations, of which " +
                               bytes_text(arena.live_bytes) + " are live at the peak"},
                              {"weights and a runtime's own workspace come on top"}};
    if (const auto left = std::ranges::count(arena.offsets, core::kLeftToRuntime); left > 0)
      rows.push_back({"so do the values that the runtime must place itself: " + std::to_string(left)});
    return rows;
  }

  void add_arena(const core::ArenaLayout& arena, Document& report) const {
    // Names are unique, and adding them one by one would search the earlier ones each time.
    Entry offsets = Entry::object();
    for (core::ValueId id = 0; id < graph_.values.size(); ++id) {
      const int64_t offset = arena.offsets[id];
      if (offset == core::kNeedsNoRoom || graph_.values[id].name.empty()) continue;
      offsets.get_ref<Entry::object_t&>().emplace_back(as_unicode(graph_.values[id].name),
                                                       offset == core::kLeftToRuntime ? Entry() : Entry(offset));
    }
    report.field("arena", {{"bytes", arena.bytes}, {"live_bytes", arena.live_bytes}, {"offsets", std::move(offsets)}});
  }

  std::vector<std::string> guards() {
    std::vector<std::string> conditions;
    for (const core::Guard& guard : analysis_.guards) {
      if (!guard.is_remote) conditions.push_back(print_(guard.condition));
    }
    return conditions;
  }

  [[nodiscard]] std::vector<std::string> caveats() const {
    std::vector<std::string> sentences = costs_.caveats;
    for (const std::string& doubt : findings_.doubts) sentences.push_back("these sizes may not work: " + doubt);
    return sentences;
  }

  const CostFindings& findings_;
  const core::Costs& costs_;
  const core::Analysis& analysis_;
  const core::Graph& graph_;
  core::Printer print_;
};

}  // namespace

void cost_text(const CostFindings& findings, Output& out) { CostReport(findings).write_text(out); }

Document cost_json(const CostFindings& findings) { return CostReport(findings).document(); }

}  // namespace symshape::host
