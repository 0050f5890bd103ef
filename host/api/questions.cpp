#include "host/api/questions.hpp"

#include "host/api/boundary.hpp"
#include "host/api/request.hpp"
#include "host/reports/queries.hpp"

namespace symshape::api {
namespace {

using SharedAnalysis = std::shared_ptr<const core::Analysis>;

const SharedAnalysis& shared_core(const symshape_analysis* analysis) {
  return non_null(analysis, "analysis")->analysis;
}

template <class Result, class Text, class Json>
Report report_of(const SharedAnalysis& analysis, Result result, Text text, Json json) {
  const auto kept = std::make_shared<const Result>(std::move(result));
  return {[=](host::Output& out) { text(*analysis, *kept, out); }, [=] { return json(*analysis, *kept); }};
}

Report check_report(const SharedAnalysis& analysis, core::CheckResult result) {
  const symshape_verdict verdict = public_verdict(result.verdict);
  static_assert(static_cast<int>(core::Cause::data) == SYMSHAPE_CAUSE_DATA &&
                static_cast<int>(core::Cause::lost) == SYMSHAPE_CAUSE_NOT_FOLLOWED &&
                static_cast<int>(core::Cause::budget) == SYMSHAPE_CAUSE_BUDGET &&
                static_cast<int>(core::Cause::no_rule) == SYMSHAPE_CAUSE_NO_RULE);
  const auto cause = static_cast<int32_t>(result.cause);
  Report report = report_of(analysis, std::move(result), host::check_text, host::check_json);
  report.verdict = verdict;
  report.cause = cause;
  return report;
}

}  // namespace

void Report::write(const OptionList& options, host::Output& out) const {
  if (options.wants_json()) {
    document().write_json(out);
  } else {
    write_text(out);
  }
}

Report ask_check(const symshape_analysis* analysis, const OptionList& options) {
  const SharedAnalysis& model = shared_core(analysis);
  return check_report(model, core::check(*model, options.inputs()));
}

Report ask_check(const symshape_analysis* analysis, std::span<const symshape_input> request) {
  const SharedAnalysis& model = shared_core(analysis);
  if (has_null_array(request)) refuse_argument(kNullInputArray);
  std::vector<core::InputView> views;
  for (const symshape_input& input : request) views.push_back(input_view(input));
  return check_report(model, core::check(*model, views));
}

Report ask_explain(const symshape_analysis* analysis, const char* value) {
  const SharedAnalysis& model = shared_core(analysis);
  return report_of(model, core::explain(*model, non_null(value, "value")), host::explain_text, host::explain_json);
}

Report ask_ranges(const symshape_analysis* analysis, const OptionList& options) {
  const SharedAnalysis& model = shared_core(analysis);
  core::RangeOptions wanted{options.budget(), options.flag("trtexec"), options.shapes("opt")};
  wanted.profiles |= !wanted.middle.empty();
  const auto text = [all = options.flag("all")](const core::Analysis& of, const core::Ranges& found,
                                                host::Output& out) { host::ranges_text(of, found, all, out); };
  return report_of(model, core::ranges(*model, wanted), text, host::ranges_json);
}

}  // namespace symshape::api
