// The C API's engines and models, and inference.
#include <chrono>
#include <mutex>

#include "core/infer/infer.hpp"
#include "host/api/boundary.hpp"
#include "host/api/handles.hpp"
#include "host/api/option_list.hpp"
#include "host/engine/model_source.hpp"
#include "host/engine/pack_loader.hpp"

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
  return chosen;
}

void make_analysis(const symshape_engine* engine, const symshape_model* model,
                   std::span<const symshape_setting> settings, symshape_analysis** analysis) {
  non_null(engine, "engine");
  non_null(model, "model");
  non_null(analysis, "analysis");
  const api::OptionList given(settings, {"dim", "assume", "value", "ignore-declared", "separate-names", "verbose"});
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
