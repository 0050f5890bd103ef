// The C API's reports, and the files that it writes.
#include "host/annotate/annotate.hpp"
#include "host/api/boundary.hpp"
#include "host/api/handles.hpp"
#include "host/api/option_list.hpp"
#include "host/api/option_text.hpp"
#include "host/api/request.hpp"
#include "host/engine/model_source.hpp"
#include "host/reports/infer_report.hpp"
#include "host/reports/ops_report.hpp"
#include "host/reports/page.hpp"
#include "host/reports/queries.hpp"
#include "host/scaffold/new_pack.hpp"

using namespace symshape;
using api::non_null;
using api::OptionList;
using api::written;

namespace {

bool wants_json(const OptionList& options) { return options.choice("format", {"text", "json"}) == "json"; }

const core::Analysis& core_of(const symshape_analysis* analysis) { return *non_null(analysis, "analysis")->analysis; }

core::CheckResult check_request(const core::Analysis& analysis, const symshape_input* inputs, size_t count,
                                const std::vector<std::string>& arguments) {
  const std::span request = api::array(inputs, count, "inputs");
  if (inputs == nullptr) {
    std::vector<core::NamedInput> named;
    named.reserve(arguments.size());
    for (const std::string& text : arguments) named.push_back(api::parse_input(text));
    return core::check(analysis, named);
  }
  if (!arguments.empty()) api::refuse_argument("give either 'inputs' or the option 'input', not both");
  if (api::has_null_array(request)) api::refuse_argument(api::kNullInputArray);
  std::vector<core::InputView> views;
  for (const symshape_input& input : request) views.push_back(api::input_view(input));
  return core::check(analysis, views);
}

}  // namespace

symshape_status symshape_report_ops(const symshape_engine* engine, const symshape_option* options, size_t option_count,
                                    symshape_writer writer, void* context) {
  return written(writer, context, [&](host::Output& out) {
    const bool json = wants_json(OptionList(options, option_count, {"format"}));
    const std::shared_lock lock(non_null(engine, "engine")->rules_mutex);
    (json ? host::ops_json : host::ops_text)(engine->rules, out);
  });
}

symshape_status symshape_report_infer(const symshape_analysis* analysis, const symshape_option* options,
                                      size_t option_count, symshape_writer writer, void* context) {
  return written(writer, context, [&](host::Output& out) {
    const core::Analysis& result = core_of(analysis);
    const OptionList given(options, option_count, {"format", "all", "timings", "title"});
    const std::string format = given.choice("format", {"text", "json", "html"});
    const auto timings = given.flag("timings") ? std::optional(analysis->timings) : std::nullopt;
    if (format == "text") host::infer_text(result, given.flag("all"), timings, out);
    if (format == "json") host::infer_json(result, timings, out);
    if (format == "html") host::infer_html(result, given.value("title").value_or("model"), out);
  });
}

symshape_status symshape_report_check(const symshape_analysis* analysis, const symshape_input* inputs,
                                      size_t input_count, const symshape_option* options, size_t option_count,
                                      symshape_writer writer, void* context, symshape_verdict* verdict) {
  return written(writer, context, [&](host::Output& out) {
    non_null(verdict, "verdict");
    const OptionList given(options, option_count, {"format", "input"});
    const core::CheckResult result = check_request(core_of(analysis), inputs, input_count, given.values("input"));
    (wants_json(given) ? host::check_json : host::check_text)(core_of(analysis), result, out);
    out.flush();
    *verdict = api::public_verdict(result.verdict);
  });
}

symshape_status symshape_report_explain(const symshape_analysis* analysis, const char* value,
                                        const symshape_option* options, size_t option_count, symshape_writer writer,
                                        void* context) {
  return written(writer, context, [&](host::Output& out) {
    const bool json = wants_json(OptionList(options, option_count, {"format"}));
    const core::Explanation explanation = core::explain(core_of(analysis), non_null(value, "value"));
    (json ? host::explain_json : host::explain_text)(core_of(analysis), explanation, out);
  });
}

symshape_status symshape_report_ranges(const symshape_analysis* analysis, const symshape_option* options,
                                       size_t option_count, symshape_writer writer, void* context) {
  return written(writer, context, [&](host::Output& out) {
    const OptionList given(options, option_count, {"format", "budget", "trtexec"});
    const bool json = wants_json(given);
    if (given.values("budget").size() > 1) api::refuse_argument("give one budget; with no SYMBOL= it covers each size");
    core::RangeOptions wanted{.profiles = given.flag("trtexec")};
    if (const std::optional<std::string> text = given.value("budget")) wanted.budget = api::parse_budget(*text);
    (json ? host::ranges_json : host::ranges_text)(core_of(analysis), core::ranges(core_of(analysis), wanted), out);
  });
}

symshape_status symshape_annotate_file(const symshape_analysis* analysis, const char* model_path,
                                       const char* output_path) {
  return api::guarded([&] {
    host::annotate_file(host::find_model_file(non_null(model_path, "model_path")), core_of(analysis),
                        non_null(output_path, "output_path"));
  });
}

symshape_status symshape_annotate_bytes(const symshape_analysis* analysis, const void* bytes, size_t size,
                                        symshape_writer writer, void* context) {
  return written(writer, context, [&](host::Output& out) {
    out << host::annotate_bytes(api::byte_view(bytes, size), core_of(analysis));
  });
}

symshape_status symshape_new_pack(const char* folder, const symshape_analysis* analysis) {
  return api::guarded(
      [&] { host::new_pack(non_null(folder, "folder"), analysis == nullptr ? nullptr : &core_of(analysis)); });
}
