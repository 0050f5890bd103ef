// The commands for those who write packs.
#pragma once

#include <string>

#include "symshape/symshape.hpp"

namespace CLI {
class App;
}

namespace symshape::cli {

struct PackRequest {
  std::string path;   // the pack to start, or the rule file to test
  std::string model;  // whose ops need rules
  std::string kind;
};

void define_new_pack_options(CLI::App& command, PackRequest& request);
void define_test_options(CLI::App& command, PackRequest& request);
void define_include_dir_flag(CLI::App& app);

// Gives what to tell the user.
std::string start_pack(const PackRequest& request, const Engine& engine);

}  // namespace symshape::cli
