// Past these a rule file is refused. They may only rise, since files are stored. docs/rule-files.md states them.
#pragma once

#include <cstddef>

namespace symshape::host::rule_files {

inline constexpr size_t kMaxFileBytes = size_t{1} << 20;
inline constexpr size_t kMaxStatementBytes = 4'096;  // without comments, and with each run of spaces as one
inline constexpr size_t kMaxSignaturesOfAnOp = 16;

}  // namespace symshape::host::rule_files
