#include <algorithm>

#include "core/base/text.hpp"
#include "host/reports/queries.hpp"
#include "host/reports/requests.hpp"
#include "host/reports/text_table.hpp"

namespace symshape::host {
namespace {

std::string nearest_sizes(const core::Nearest& nearest) {
  std::vector<std::string> sizes;
  for (const std::optional<int64_t>& size : {nearest.below, nearest.above}) {
    if (size) sizes.push_back(std::to_string(*size));
  }
  return core::in_words(sizes);
}

// Empty if there is nothing to suggest.
std::string remedy(const core::Analysis& analysis, const core::Violation& violation) {
  std::string text;
  size_t count = 0;
  for (const core::Nearest& nearest : violation.nearest) {
    if (!nearest.below && !nearest.above) continue;
    count += nearest.below && nearest.above ? 2 : 1;
    text += (text.empty() ? "" : ", or ") + nearest_sizes(nearest);
    if (violation.nearest.size() > 1) text += " for " + core::symbol_label(analysis, nearest.symbol);
  }
  if (count > 0) text = (count == 1 ? "nearest size that works: " : "nearest sizes that work: ") + text;
  return text + (text.empty() || violation.advice.empty() ? "" : "; ") + violation.advice;
}

// A size that depends on data is null.
Entry exact_sizes(const core::SizedValue& sized) {
  if (sized.value->kind != core::Value::Kind::list && !sized.value->has_rank) return nullptr;
  Entry entry = Entry::array();
  for (const core::SizedValue& item : sized.items) entry.push_back(exact_sizes(item));
  for (const core::Interval size : sized.dims) entry.push_back(core::is_exact(size) ? Entry(size.lower) : Entry());
  return entry;
}

bool has_inexact_size(const core::SizedValue& sized) {
  return !std::ranges::all_of(sized.dims, core::is_exact) || std::ranges::any_of(sized.items, has_inexact_size);
}

Entry size_bounds(const core::SizedValue& sized) {
  if (sized.value->kind == core::Value::Kind::list) {
    Entry items = Entry::array();
    for (const core::SizedValue& item : sized.items) items.push_back(size_bounds(item));
    return {{"items", items}};
  }
  if (!sized.value->has_rank) return {{"min", nullptr}, {"max", nullptr}};
  Entry bounds{{"min", Entry::array()}, {"max", Entry::array()}};
  for (const core::Interval size : sized.dims) {
    bounds["min"].push_back(size.lower);
    bounds["max"].push_back(size.has_upper() ? Entry(size.upper) : Entry());
  }
  return bounds;
}

Entry violation_entry(const core::Analysis& analysis, const core::Violation& violation) {
  const bool has_op = violation.node != core::kNoNode;
  const std::string_view scope = has_op ? analysis.graph->nodes[violation.node].scope : "";
  Entry nearest = Entry::object();
  for (const core::Nearest& sizes : violation.nearest) {
    nearest[analysis.symbol_names[sizes.symbol]] = {or_null(sizes.below), or_null(sizes.above)};
  }
  return {{"op", has_op ? core::node_label(*analysis.graph, violation.node, false) : "input"},
          {"scope", scope.empty() ? Entry() : Entry(as_unicode(scope))},
          {"message", violation.message},
          {"nearest", nearest},
          {"advice", violation.advice.empty() ? Entry() : Entry(violation.advice)}};
}

std::string headline(core::Cause cause) {
  if (core::cannot_tell(cause))
    return std::string("unknown: cannot tell whether these sizes work, since ") + cause_text(cause);
  return cause == core::Cause::none ? "ok: these sizes work"
                                    : "ok: nothing is known to fail at these sizes; the data decides";
}

}  // namespace

void check_text(const core::Analysis& asked, const core::CheckResult& result, Output& out) {
  const core::Analysis& analysis = result.basis ? *result.basis : asked;
  for (const core::Violation& violation : result.violations) {
    out << "error: " << violation.message << "\n";
    if (const std::string text = remedy(analysis, violation); !text.empty()) out << "       " << text << "\n";
  }
  if (const std::optional<core::Suggestion>& suggestion = result.suggestion) {
    out << "       the nearest request that "
        << (core::cannot_tell(suggestion->cause) ? "is not known to fail" : "works") << " is "
        << request_text(suggestion->request) << "\n";
  }
  if (result.verdict == core::Verdict::invalid) return;

  out << headline(result.cause) << "\n";
  std::vector<TextRow> outputs;
  for (const core::SizedValue& sized : result.outputs) {
    outputs.push_back({core::printable(analysis.graph->outputs[outputs.size()].name), core::type_text(sized)});
  }
  write_section("outputs", outputs, out);
  write_section("caveats", sentence_rows(result.doubts), out);
}

Document check_json(const core::Analysis& asked, const core::CheckResult& result) {
  const core::Analysis& analysis = result.basis ? *result.basis : asked;
  const std::vector<core::Port>& ports = analysis.graph->outputs;
  Document report;
  report.field("ok", result.verdict != core::Verdict::invalid && !core::cannot_tell(result.cause));
  report.field("decided", result.verdict != core::Verdict::undecided);
  report.field("cause", cause_entry(result.cause));
  report.begin_map("outputs");
  for (size_t i = 0; i < result.outputs.size(); ++i) {
    report.member(ports[i].name, exact_sizes(result.outputs[i]));
  }
  report.begin_map("bounds");
  for (size_t i = 0; i < result.outputs.size(); ++i) {
    if (!has_inexact_size(result.outputs[i])) continue;
    report.member(ports[i].name, size_bounds(result.outputs[i]));
  }
  report.begin_list("violations");
  for (const core::Violation& violation : result.violations) {
    report.item(violation_entry(analysis, violation));
  }
  const bool has_suggestion = result.suggestion && !core::cannot_tell(result.suggestion->cause);
  add_request(report, "suggestion", has_suggestion ? &result.suggestion->request : nullptr);
  report.sentences("caveats", result.doubts);
  return report;
}

}  // namespace symshape::host
