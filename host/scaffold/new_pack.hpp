// Starts a pack with one working rule and its test.
#pragma once

#include <string>
#include <string_view>

#include "core/infer/analysis.hpp"

namespace symshape::host {

// `kind` is "rules", "python" or "cpp". `path` is a folder, or else the *.rules or *.py file itself. With an analysis,
// each op that lacks a rule gets one to fill in. Gives what to tell the user. Throws core::Error, having left no file
// behind and changed none.
std::string new_pack(const std::string& path, std::string_view kind, const core::Analysis* analysis);

}  // namespace symshape::host
