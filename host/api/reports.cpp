// The C API's reports, and the files that it writes.
#include "host/api/boundary.hpp"
#include "host/api/handles.hpp"
#include "host/api/option_list.hpp"
#include "host/api/questions.hpp"
#include "host/engine/model_source.hpp"
#include "host/platform/pack_library.hpp"
#include "host/reports/infer_report.hpp"
#include "host/reports/ops_report.hpp"
#include "host/reports/page.hpp"
#include "host/rewrite/annotate.hpp"
#include "host/scaffold/new_pack.hpp"

using namespace symshape;
using api::non_null;
using api::OptionList;
using api::written;

namespace {

const core::Analysis& core_of(const symshape_analysis* analysis) { return *non_null(analysis, "analysis")->analysis; }

}  // namespace

symshape_status symshape_report_ops(const symshape_engine* engine, const symshape_option* options, size_t option_count,
                                    symshape_writer writer, void* context) {
  return written(writer, context, [&](host::Output& out) {
    const bool json = OptionList(options, option_count, {"format"}).wants_json();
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
    const std::span request = api::array(inputs, input_count, "inputs");
    if (inputs != nullptr && given.value("input")) {
      api::refuse_argument("give either 'inputs' or the option 'input', not both");
    }
    const api::Report report = inputs == nullptr ? api::ask_check(analysis, given) : api::ask_check(analysis, request);
    report.write(given, out);
    out.flush();
    *verdict = report.verdict;
  });
}

symshape_status symshape_report_explain(const symshape_analysis* analysis, const char* value,
                                        const symshape_option* options, size_t option_count, symshape_writer writer,
                                        void* context) {
  return written(writer, context, [&](host::Output& out) {
    api::ask_explain(analysis, value).write(OptionList(options, option_count, {"format"}), out);
  });
}

symshape_status symshape_report_ranges(const symshape_analysis* analysis, const symshape_option* options,
                                       size_t option_count, symshape_writer writer, void* context) {
  return written(writer, context, [&](host::Output& out) {
    const OptionList given(options, option_count, {"format", "budget", "trtexec", "opt", "all"});
    api::ask_ranges(analysis, given).write(given, out);
  });
}

symshape_status symshape_annotate_file(const symshape_analysis* analysis, const char* model_path,
                                       const char* output_path) {
  return api::guarded([&] {
    const host::onnx::Edit edit = host::onnx::annotation(core_of(analysis));
    host::onnx::edit_file(host::find_model_file(non_null(model_path, "model_path")),
                          non_null(output_path, "output_path"), edit);
  });
}

symshape_status symshape_annotate_bytes(const symshape_analysis* analysis, const void* bytes, size_t size,
                                        symshape_writer writer, void* context) {
  return written(writer, context, [&](host::Output& out) {
    out << host::onnx::edit_bytes(api::byte_view(bytes, size), host::onnx::annotation(core_of(analysis)));
  });
}

symshape_status symshape_new_pack(const char* folder, const symshape_analysis* analysis) {
  return api::guarded(
      [&] { host::new_pack(non_null(folder, "folder"), "cpp", analysis == nullptr ? nullptr : &core_of(analysis)); });
}

symshape_status symshape_start_pack(const char* path, const char* kind, const symshape_analysis* analysis,
                                    symshape_writer writer, void* context) {
  return written(writer, context, [&](host::Output& out) {
    out << host::new_pack(non_null(path, "path"), non_null(kind, "kind"),
                          analysis == nullptr ? nullptr : &core_of(analysis));
  });
}

symshape_status symshape_include_folder(symshape_writer writer, void* context) {
  return written(writer, context,
                 [](host::Output& out) { out << (host::folder_of_library().parent_path() / "include").native(); });
}
