// The C API's engines and models, and what takes an engine's rules: inference and simplifying.
#include <chrono>
#include <mutex>

#include "core/infer/infer.hpp"
#include "host/api/boundary.hpp"
#include "host/api/handles.hpp"
#include "host/api/option_list.hpp"
#include "host/engine/model_source.hpp"
#include "host/engine/pack_loader.hpp"
#include "host/rewrite/editor.hpp"
#include "host/rewrite/simplify/simplify.hpp"

using namespace symshape;
using api::guarded;
using api::non_null;

namespace {

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

void log_warnings(const symshape_engine& engine, const std::vector<std::string>& warnings) {
  if (engine.logger == nullptr) return;
  for (const std::string& warning : warnings) engine.logger(engine.context, SYMSHAPE_LOG_WARNING, warning.c_str());
}

core::Trace trace_to_logger(const symshape_engine& engine) {
  if (engine.logger == nullptr) return {};
  return [&engine](const std::string& line) { engine.logger(engine.context, SYMSHAPE_LOG_TRACE, line.c_str()); };
}

core::Options inference_options(const api::OptionList& given) {
  core::Options chosen;
  chosen.dims = given.ranges("dim");
  chosen.assumes = given.values("assume");
  chosen.values = given.contents();
  chosen.ignore_declared = given.flag("ignore-declared");
  chosen.separate_names = given.flag("separate-names");
  chosen.equal_names = given.flag("equal-names");
  if (chosen.equal_names && chosen.separate_names)
    api::refuse_argument("give --equal-names or --separate-names, not both");
  return chosen;
}

void make_analysis(const symshape_engine* engine, const symshape_model* model,
                   std::span<const symshape_setting> settings, symshape_analysis** analysis) {
  non_null(engine, "engine");
  non_null(model, "model");
  non_null(analysis, "analysis");
  const api::OptionList given(
      settings, {"dim", "assume", "value", "ignore-declared", "separate-names", "equal-names", "verbose"});
  const core::Options chosen = inference_options(given);
  const core::Trace trace = given.flag("verbose") ? trace_to_logger(*engine) : core::Trace();
  log_warnings(*engine, model->graph->warnings);

  const Stopwatch stopwatch;
  std::shared_lock lock(engine->rules_mutex);
  std::shared_ptr<const core::Analysis> result = core::infer(model->graph, engine->rules, chosen, trace);
  lock.unlock();
  const host::Timings timings{model->load_seconds, stopwatch.seconds()};

  log_warnings(*engine, result->warnings);
  *analysis = new symshape_analysis{std::move(result), timings};
}

// `model` is the graph of the file at `path`, or of bytes in memory if that is empty.
template <class Apply>
void simplify(const symshape_engine& engine, const core::Graph& model, const std::string& path,
              std::span<const symshape_setting> settings, symshape_node_counts* counts, Apply apply) {
  const api::OptionList given(settings, {"dim", "assume", "value", "input", "equal-names"});
  const host::onnx::SimplifyRequest request{inference_options(given), given.shapes("input"), path};
  if (model.format != core::Format::onnx) api::refuse_argument("only an ONNX model can be simplified");
  host::onnx::Simplified result;
  apply([&](std::string_view outline) {
    const std::shared_lock lock(engine.rules_mutex);
    result = host::onnx::simplify(outline, model, engine.rules, request);
    return std::move(result.outline);
  });
  log_warnings(engine, result.warnings);
  *counts = {model.nodes.size(), result.nodes};
}

template <class Read>
symshape_status make_model(symshape_model** model, Read read) {
  return guarded([&] {
    non_null(model, "model");
    const Stopwatch stopwatch;
    std::shared_ptr<const core::Graph> graph = read();
    *model = new symshape_model{std::move(graph), stopwatch.seconds()};
  });
}

}  // namespace

symshape_status symshape_engine_create(uint32_t packs, symshape_logger logger, void* context,
                                       symshape_engine** engine) {
  return guarded([&] {
    non_null(engine, "engine");
    if (packs > (SYMSHAPE_PACKS_BUILT_IN | SYMSHAPE_PACKS_FROM_ENVIRONMENT)) {
      api::refuse_argument("'packs' has an unknown flag");
    }
    auto made = std::make_unique<symshape_engine>();
    made->logger = logger;
    made->context = context;
    if ((packs & SYMSHAPE_PACKS_BUILT_IN) != 0) host::load_built_in_packs(made->rules);
    if ((packs & SYMSHAPE_PACKS_FROM_ENVIRONMENT) != 0) host::load_environment_packs(made->rules);
    *engine = made.release();
  });
}

void symshape_engine_free(symshape_engine* engine) { delete engine; }

symshape_status symshape_engine_load_packs(symshape_engine* engine, const char* path) {
  return guarded([&] {
    const std::unique_lock lock(non_null(engine, "engine")->rules_mutex);
    host::load_packs(non_null(path, "path"), engine->rules);
  });
}

symshape_status symshape_engine_add_pack(symshape_engine* engine, const symshape_pack* pack) {
  return guarded([&] {
    const std::unique_lock lock(non_null(engine, "engine")->rules_mutex);
    engine->rules.add_pack(*non_null(pack, "pack"), "");
  });
}

symshape_status symshape_model_from_path(const char* path, symshape_model** model) {
  return make_model(model, [&] { return host::read_model_file(non_null(path, "path")); });
}

symshape_status symshape_model_from_bytes(const void* bytes, size_t size, symshape_model** model) {
  return make_model(model, [&] { return host::read_model_bytes(api::byte_view(bytes, size)); });
}

void symshape_model_free(symshape_model* model) { delete model; }

symshape_status symshape_infer(const symshape_engine* engine, const symshape_model* model,
                               const symshape_option* options, size_t option_count, symshape_analysis** analysis) {
  return guarded([&] { make_analysis(engine, model, api::as_settings(options, option_count), analysis); });
}

symshape_status symshape_infer_with(const symshape_engine* engine, const symshape_model* model,
                                    const symshape_setting* settings, size_t setting_count,
                                    symshape_analysis** analysis) {
  return guarded([&] { make_analysis(engine, model, api::array(settings, setting_count, "settings"), analysis); });
}

void symshape_analysis_free(symshape_analysis* analysis) { delete analysis; }

symshape_status symshape_simplify_file(const symshape_engine* engine, const char* model_path, const char* output_path,
                                       const symshape_setting* settings, size_t setting_count,
                                       symshape_node_counts* counts) {
  return guarded([&] {
    non_null(engine, "engine");
    non_null(output_path, "output_path");
    non_null(counts, "counts");
    const std::span given = api::array(settings, setting_count, "settings");
    const std::string path = host::find_model_file(non_null(model_path, "model_path"));
    simplify(*engine, *host::read_model_file(path), path, given, counts,
             [&](const host::onnx::Edit& edit) { host::onnx::edit_file(path, output_path, edit); });
  });
}

symshape_status symshape_simplify_bytes(const symshape_engine* engine, const void* bytes, size_t size,
                                        const symshape_setting* settings, size_t setting_count, symshape_writer writer,
                                        void* context, symshape_node_counts* counts) {
  return api::written(writer, context, [&](host::Output& out) {
    non_null(engine, "engine");
    non_null(counts, "counts");
    const std::span given = api::array(settings, setting_count, "settings");
    const std::string_view model = api::byte_view(bytes, size);
    simplify(*engine, *host::read_model_bytes(model), "", given, counts,
             [&](const host::onnx::Edit& edit) { out << host::onnx::edit_bytes(model, edit); });
  });
}
