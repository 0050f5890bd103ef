#include "pack_commands.hpp"

#include <CLI/CLI.hpp>
#include <optional>

namespace symshape::cli {

void define_new_pack_options(CLI::App& command, PackRequest& request) {
  command.add_option("PATH", request.path, "NAME.rules for a rule file, NAME.py for Python, or a folder for C++")
      ->required();
  command.add_option("--for", request.model, "Also start a rule for each op of this model that lacks one")
      ->type_name("MODEL");
  command.add_option("--kind", request.kind, "What to start in a folder; the default is cpp")
      ->type_name("KIND")
      ->check(CLI::IsMember({"rules", "python", "cpp"}));
}

void define_test_options(CLI::App& command, PackRequest& request) {
  command.add_option("FILE", request.path, "A *.rules file with 'test' lines")->type_name("PATH")->required();
}

void define_include_dir_flag(CLI::App& app) {
  // It ends the command as --version does.
  app.add_flag_callback(
      "--include-dir", [] { throw CLI::CallForVersion(include_folder(), 0); },
      "Print the folder of the C and C++ headers, and exit");
}

std::string start_pack(const PackRequest& request, const Engine& engine) {
  std::optional<Analysis> analysis;
  if (!request.model.empty()) analysis = engine.infer(Model::from_path(request.model));
  const char* by_name = request.path.ends_with(".rules") ? "rules" : request.path.ends_with(".py") ? "python" : "cpp";
  std::string advice;
  symshape::start_pack(request.path, request.kind.empty() ? by_name : request.kind, analysis ? &*analysis : nullptr,
                       append_to(advice));
  return advice;
}

}  // namespace symshape::cli
