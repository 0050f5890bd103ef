#include "command.hpp"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <optional>
#include <system_error>

#include "diagnostics.hpp"
#include "invocation.hpp"
#include "symshape/arena.hpp"

namespace symshape::cli {
namespace {

enum ExitStatus { kFine = 0, kCannotRun = 1, kTrouble = 2, kCannotTell = 3 };

void write_to_stdout(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write the report");
  }
}

// Those of the options that have, or lack, one of these names.
Settings chosen(const Options& options, bool has_name, std::initializer_list<std::string_view> names) {
  Settings settings;
  for (const symshape_option& option : options.raw()) {
    if ((std::ranges::count(names, option.name) > 0) == has_name)
      settings.push_back({option.name, option.value, 0, nullptr, nullptr});
  }
  return settings;
}

const char* format_of(const Invocation& call) {
  const Settings formats = chosen(call.report, true, {"format"});
  return formats.empty() ? "text" : formats.back().text;
}

ExitStatus report_verdict(const Answer& answer, const Invocation& call) {
  answer.report(write_to_stdout, {{"format", format_of(call)}});
  if (answer.info().verdict == SYMSHAPE_VERDICT_INVALID) return kCannotRun;
  return answer.info().cause >= SYMSHAPE_CAUSE_NOT_FOLLOWED ? kCannotTell : kFine;
}

// A model that runs at no other size may still run on empty inputs.
std::optional<Analysis> with_empty_inputs(const Invocation& call, const Engine& engine, const Model& model) try {
  Settings settings = chosen(call.inference, false, {});
  settings.insert(settings.begin(), {"dim", "*=0..", 0, nullptr, nullptr});
  return engine.infer_with(model, settings);
} catch (const Error& error) {
  if (error.status() == SYMSHAPE_BAD_PACK) throw;
  return std::nullopt;
}

Answer check(const Invocation& call, const Engine& engine) {
  const Model model = Model::from_path(call.model);
  const Settings request = chosen(call.report, true, {"input"});
  try {
    return engine.infer(model, call.inference).check(request);
  } catch (const Error& error) {
    if (error.status() != SYMSHAPE_CANNOT_RUN) throw;
    if (!request.empty()) {
      if (const std::optional<Analysis> from_zero = with_empty_inputs(call, engine, model))
        return from_zero->check(request);
    }
    // Where nothing in the ranges works there is no analysis of them, but there is still a smallest size that fails.
    const Settings ranges = chosen(call.inference, true, {"dim", "assume"});
    if (ranges.empty() || !request.empty()) throw;
    return engine.infer_with(model, chosen(call.inference, false, {"dim", "assume"})).check(ranges);
  }
}

Answer diff(const Invocation& call, const Engine& engine) {
  const Analysis old_model = engine.infer(Model::from_path(call.model), call.inference);
  const Analysis new_model =
      engine.infer_with(Model::from_path(call.new_model), chosen(call.inference, false, {"dim", "assume", "value"}));
  return old_model.diff(new_model, {{"old-name", call.model.c_str(), 0, nullptr, nullptr},
                                    {"new-name", call.new_model.c_str(), 0, nullptr, nullptr}});
}

// Whether the sizes are sure to work is for `check` to say.
ExitStatus cost(const Invocation& call, const Analysis& analysis) {
  const ExitStatus status = report_verdict(analysis.cost(chosen(call.report, true, {"input"})), call);
  return status == kCannotTell ? kFine : status;
}

void guard(const Invocation& call, const Analysis& analysis) {
  std::error_code no_such_file;
  if (std::filesystem::equivalent(call.output, call.model, no_such_file)) {
    throw Error(SYMSHAPE_BAD_ARGUMENT, "the guard would overwrite the model; give -o another file");
  }
  guard_file(analysis, call.output, call.report);
}

void simplify(const Invocation& call, const Engine& engine) {
  const symshape_node_counts nodes = engine.simplify_file(call.model, call.output, chosen(call.inference, false, {}));
  // The model itself may have gone to stdout.
  std::error_code no_such_file;
  if (std::filesystem::equivalent(call.output, "/dev/stdout", no_such_file) || call.output == "/dev/stdout") return;
  write_to_stdout("nodes: " + std::to_string(nodes.before) + " before, " + std::to_string(nodes.after) + " after\n");
}

ExitStatus run(const Invocation& call, const PackLoader& load_pack) {
  // The warning for an op without a rule would tell the user of new-pack to run it, and a test reports for itself.
  const symshape_logger logger =
      call.command == Command::new_pack || call.command == Command::test ? nullptr : log_from_library;
  Engine engine(SYMSHAPE_PACKS_BUILT_IN | SYMSHAPE_PACKS_FROM_ENVIRONMENT, logger);
  for (const std::string& path : call.packs) load_pack(engine, path);
  const auto analysis = [&] { return engine.infer(Model::from_path(call.model), call.inference); };

  switch (call.command) {
    case Command::infer: analysis().report_infer(write_to_stdout, call.report); break;
    case Command::check: return report_verdict(check(call, engine), call);
    case Command::diff: return report_verdict(diff(call, engine), call);
    case Command::explain: analysis().report_explain(call.value, write_to_stdout, call.report); break;
    case Command::ranges: analysis().report_ranges(write_to_stdout, call.report); break;
    case Command::cost: return cost(call, analysis());
    case Command::guard: guard(call, analysis()); break;
    case Command::annotate: analysis().annotate_file(call.model, call.output); break;
    case Command::simplify: simplify(call, engine); break;
    case Command::ops: engine.report_ops(write_to_stdout, call.report); break;
    case Command::new_pack: write_to_stdout(start_pack(call.pack, engine)); break;
    case Command::test: return engine.test_rule_file(call.pack.path, write_to_stdout) == 0 ? kFine : kCannotRun;
  }
  return kFine;
}

// A program that reads JSON gets some even from a model that runs at no size.
ExitStatus run_and_report_failure(const Invocation& call, const PackLoader& load_pack) try {
  return run(call, load_pack);
} catch (const Error& error) {
  if (error.status() == SYMSHAPE_CANNOT_RUN && std::string_view(format_of(call)) == "json") {
    const nlohmann::ordered_json report{
        {call.command == Command::diff ? "compatible" : "ok", false}, {"decided", true}, {"cannot_run", error.what()}};
    write_to_stdout(report.dump(2, ' ', true) + '\n');
  }
  throw;
}

}  // namespace

int run_command_line(int argc, const char* const* argv, const PackLoader& load_pack) try {
  // A closed pipe or a limit on file size is then a failed write, with the documented status.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  const std::variant<Invocation, Notice> parsed = parse_command_line(argc, argv);
  if (const auto* call = std::get_if<Invocation>(&parsed)) return run_and_report_failure(*call, load_pack);
  write_to_stdout(std::get<Notice>(parsed).text);
  return kFine;
} catch (const Error& error) {
  log_error(error.what());
  return error.status() == SYMSHAPE_CANNOT_RUN ? kCannotRun : kTrouble;
} catch (const std::system_error& error) {
  // A reader that has seen enough, as `head` does, is not worth a message.
  if (error.code() != std::errc::broken_pipe) log_error(error.what());
  return kTrouble;
} catch (const std::exception& error) {
  log_error(error.what());
  return kTrouble;
}

}  // namespace symshape::cli
