#include "pack_commands.hpp"

#include <CLI/CLI.hpp>
#include <optional>

namespace symshape::cli {

void define_new_pack_options(CLI::App& command, PackRequest& request) {
  command.add_option("DIR", request.path, "The folder to write the project into")->type_name("PATH")->required();
  command.add_option("--for", request.model, "Also start a rule for each op of this model that lacks one")
      ->type_name("MODEL");
}

std::string start_pack(const PackRequest& request, const Engine& engine) {
  std::optional<Analysis> analysis;
  if (!request.model.empty()) analysis = engine.infer(Model::from_path(request.model));
  new_pack(request.path, analysis ? &*analysis : nullptr);
  return "Wrote CMakeLists.txt, rules.cpp and rules_test.cpp. In their folder, run:\n"
         "  cmake -B build && cmake --build build && ctest --test-dir build\n"
         "  symshape infer MODEL --pack build\n";
}

}  // namespace symshape::cli
