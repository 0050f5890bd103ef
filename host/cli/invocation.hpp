// The command line, parsed. Options keep their names, which are the library's.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "pack_commands.hpp"
#include "symshape/symshape.hpp"

namespace symshape::cli {

enum class Command { infer, check, diff, explain, ranges, cost, guard, annotate, simplify, ops, new_pack, test };

struct Invocation {
  Command command = Command::infer;
  std::string model;
  std::string new_model;  // of diff
  std::string value;      // to explain
  std::string output;     // of guard, annotate and simplify
  std::vector<std::string> packs;
  Options inference;
  Options report;
  PackRequest pack;
};

// What --help or --version asked for.
struct Notice {
  std::string text;
};

// Throws Error for bad usage.
std::variant<Invocation, Notice> parse_command_line(int argc, const char* const* argv);

}  // namespace symshape::cli
