// The symshape command, which the Python package runs too. It uses the public API only.
#pragma once

#include <functional>
#include <string>

#include "symshape/symshape.hpp"

namespace symshape::cli {

// Loads what one --pack names.
using PackLoader = std::function<void(Engine&, const std::string& path)>;

// Gives the exit status.
int run_command_line(int argc, const char* const* argv, const PackLoader& load_pack);

}  // namespace symshape::cli
