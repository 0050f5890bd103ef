// The C API's engines and models, and inference.
#include <chrono>
#include <mutex>

#include "core/infer/infer.hpp"
#include "host/api/boundary.hpp"
#include "host/api/handles.hpp"
#include "host/api/option_list.hpp"
#include "host/api/option_text.hpp"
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

core::Options inference_options(const symshape_option* options, size_t count) {
  const api::OptionList given(options, count, {"dim", "assume", "value", "ignore-declared", "separate-names"});
  core::Options chosen;
  for (const std::string& text : given.values("dim")) chosen.dims.push_back(api::parse_dim(text));
  chosen.assumes = given.values("assume");
  for (const std::string& text : given.values("value")) chosen.values.push_back(api::parse_value(text));
  chosen.ignore_declared = given.flag("ignore-declared");
  chosen.separate_names = given.flag("separate-names");
  return chosen;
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
  return guarded([&] {
    non_null(engine, "engine");
    non_null(model, "model");
    non_null(analysis, "analysis");
    const core::Options chosen = inference_options(options, option_count);
    log_warnings(*engine, model->graph->warnings);

    const Stopwatch stopwatch;
    std::shared_lock lock(engine->rules_mutex);
    std::shared_ptr<const core::Analysis> result = core::infer(model->graph, engine->rules, chosen);
    lock.unlock();
    const host::Timings timings{model->load_seconds, stopwatch.seconds()};

    log_warnings(*engine, result->warnings);
    *analysis = new symshape_analysis{std::move(result), timings};
  });
}

void symshape_analysis_free(symshape_analysis* analysis) { delete analysis; }
