// A plan as a C99 header: its tables, and a small interpreter of them.
#pragma once

#include <string>
#include <string_view>

#include "core/infer/analysis.hpp"
#include "host/reports/output.hpp"

namespace symshape::host {

struct GuardOptions {
  std::string prefix;  // of every name that it declares
  bool has_arena;      // for each request
  bool has_layout;     // one for all requests
  int64_t alignment;   // of both
};

// A prefix like the name of the file.
std::string guard_prefix_for(std::string_view path);

// Throws core::Error, and before it writes anything.
void write_guard(const core::Analysis& analysis, const GuardOptions& options, Output& out);

}  // namespace symshape::host
