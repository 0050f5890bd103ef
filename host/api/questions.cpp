#include "host/api/questions.hpp"

#include "core/base/text.hpp"
#include "core/infer/context.hpp"
#include "core/infer/infer.hpp"
#include "core/queries/suggestion.hpp"
#include "host/api/boundary.hpp"
#include "host/api/request.hpp"
#include "host/reports/cost_report.hpp"
#include "host/reports/gates.hpp"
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

// A request holds only integers, so a model that is given reals is inferred again.
SharedAnalysis with_reals_stated(SharedAnalysis analysis, std::span<const core::NamedInput> given,
                                 std::vector<core::StatedContents> contents) {
  std::erase_if(contents, [](const core::StatedContents& each) {
    return each.elements.empty() || !std::holds_alternative<double>(each.elements[0]);
  });
  if (contents.empty()) return analysis;
  if (SharedAnalysis wider = core::with_given_defaults(*analysis, given)) analysis = std::move(wider);
  core::Options options = analysis->options;
  for (size_t i = 0; i < analysis->inputs.size(); ++i) {
    const core::Value& input = *analysis->inputs[i];
    const auto stated = std::ranges::find(contents, analysis->graph->inputs[i].name, &core::StatedContents::input);
    if (stated == contents.end() || (input.dtype != SYMSHAPE_FLOAT32 && input.dtype != SYMSHAPE_FLOAT64)) continue;
    const int64_t count = std::ssize(stated->elements);
    const bool fits = input.dims.empty()
                          ? input.has_rank && count == 1
                          : input.dims.size() == 1 && analysis->algebra.as_constant(input.dims[0]) == count;
    if (fits) options.values.push_back(*stated);
  }
  return options.values.size() == analysis->options.values.size() ? analysis : core::infer_again(*analysis, options);
}

Report with_verdict(Report report, core::Verdict verdict, core::Cause cause) {
  static_assert(static_cast<int>(core::Cause::data) == SYMSHAPE_CAUSE_DATA &&
                static_cast<int>(core::Cause::lost) == SYMSHAPE_CAUSE_NOT_FOLLOWED &&
                static_cast<int>(core::Cause::budget) == SYMSHAPE_CAUSE_BUDGET &&
                static_cast<int>(core::Cause::no_rule) == SYMSHAPE_CAUSE_NO_RULE);
  report.verdict = public_verdict(verdict);
  report.cause = static_cast<int32_t>(cause);
  return report;
}

Report check_report(const SharedAnalysis& analysis, core::CheckResult result,
                    std::span<const core::NamedInput> request) {
  const core::Verdict verdict = result.verdict;
  const core::Cause cause = result.cause;
  if (verdict == core::Verdict::invalid) result.suggestion = core::nearest_request(*analysis, request);
  return with_verdict(report_of(analysis, std::move(result), host::check_text, host::check_json), verdict, cause);
}

Report cost_report(host::CostFindings findings) {
  const auto kept = std::make_shared<const host::CostFindings>(std::move(findings));
  return {[=](host::Output& out) { host::cost_text(*kept, out); }, [=] { return host::cost_json(*kept); }};
}

}  // namespace

void Report::write(const OptionList& options, host::Output& out) const {
  if (options.wants_json()) {
    document().write_json(out);
  } else {
    write_text(out);
  }
}

Report ask_check(const symshape_analysis* analysis, const OptionList& options) try {
  const std::vector<core::NamedInput> given = options.inputs();
  const SharedAnalysis model = with_reals_stated(shared_core(analysis), given, options.contents());
  const core::Options narrowing{.dims = options.ranges("dim"), .assumes = options.values("assume")};
  if (narrowing.dims.empty() && narrowing.assumes.empty() && !core::asks_about_ranges(*model, given)) {
    return check_report(model, core::check(*model, given), given);
  }
  const auto outcome = std::make_shared<const core::RangeCheck>(core::check_ranges(model, narrowing, given));
  return with_verdict({[=](host::Output& out) { host::range_check_text(*outcome, out); },
                       [=] { return host::range_check_json(*outcome); }},
                      outcome->result.verdict, outcome->result.cause);
} catch (const core::Refusal& refusal) {
  // The contents that were given let the model run at no size.
  core::CheckResult result{.verdict = core::Verdict::invalid,
                           .violations = {{.node = refusal.entry().node, .message = refusal.what()}}};
  return with_verdict(report_of(shared_core(analysis), std::move(result), host::check_text, host::check_json),
                      core::Verdict::invalid, core::Cause::none);
}

Report ask_check(const symshape_analysis* analysis, std::span<const symshape_input> request) {
  const SharedAnalysis& model = shared_core(analysis);
  if (has_null_array(request)) refuse_argument(kNullInputArray);
  std::vector<core::InputView> views;
  for (const symshape_input& input : request) views.push_back(input_view(input));
  core::CheckResult result = core::check(*model, views);
  // A shape of the wrong rank is no guide to the nearest request.
  std::vector<core::NamedInput> named;
  for (size_t i = 0; i < views.size(); ++i) {
    const core::Value& declared = *model->inputs[i];
    if (!declared.has_rank && declared.kind != core::Value::Kind::tensor) continue;
    core::NamedInput& input =
        named.emplace_back(core::NamedInput{std::string(model->graph->inputs[i].name),
                                            {views[i].shape.begin(), views[i].shape.end()},
                                            {views[i].elements.begin(), views[i].elements.end()}});
    if (declared.has_rank && declared.dims.size() != input.shape.size())
      input = {input.name, std::vector<int64_t>(declared.dims.size(), 1)};
  }
  return check_report(model, std::move(result), named);
}

Report ask_cost(const symshape_analysis* analysis, const OptionList& options) {
  const std::vector<core::NamedInput> given = options.inputs();
  if (given.empty()) return cost_report({core::costs(*shared_core(analysis))});
  SharedAnalysis model = with_reals_stated(shared_core(analysis), given, options.contents());
  if (SharedAnalysis wider = core::with_given_defaults(*model, given)) model = std::move(wider);
  const std::vector<core::NamedInput> ordered = core::in_model_order(*model, given);
  std::vector<core::InputView> request;
  request.reserve(ordered.size());
  for (const core::NamedInput& input : ordered) request.push_back({input.shape, input.elements, input.is_given});

  core::CheckResult checked = core::check(*model, request);
  if (checked.verdict == core::Verdict::invalid) return check_report(model, std::move(checked), given);
  return with_verdict(
      cost_report({core::costs(*model, request), core::arena_for(*model, request), std::move(checked.doubts)}),
      checked.verdict, checked.cause);
}

Report ask_diff(const symshape_analysis* old_model, const symshape_analysis* new_model, const OptionList& options) {
  const host::ModelNames names{core::printable(options.value("old-name").value_or("the old model")),
                               core::printable(options.value("new-name").value_or("the new model"))};
  const auto diff = std::make_shared<const core::Diff>(core::diff(*shared_core(old_model), *shared_core(new_model)));
  const core::Coverage& found = diff->of_old;
  const core::Verdict otherwise = found.cause == core::Cause::none ? core::Verdict::valid : core::Verdict::undecided;
  return with_verdict(
      {[=](host::Output& out) { host::diff_text(*diff, names, out); }, [=] { return host::diff_json(*diff); }},
      found.difference ? core::Verdict::invalid : otherwise, found.cause);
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
