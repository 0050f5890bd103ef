// The limits on models and formulas. docs/limits.md states each for users.
#pragma once

#include <cstddef>
#include <cstdint>

#include "symshape/pack.h"

namespace symshape::core {

// Past these a model is refused.
inline constexpr uint64_t kMaxFileBytes = UINT32_MAX;  // the readers keep offsets in 32 bits
inline constexpr size_t kMaxRank = 64;
inline constexpr size_t kMaxListLength = 65'536;
inline constexpr size_t kMaxNesting = 64;           // of regions, functions and list types
inline constexpr size_t kMaxNodes = 10'000'000;     // after functions are expanded
inline constexpr size_t kMaxExpansion = 1'000'000;  // ops that calls of functions add

// Past these symshape knows less, and goes on.
inline constexpr size_t kMaxElements = SYMSHAPE_MAX_ELEMENTS;  // tracked in one tensor
inline constexpr size_t kMaxFloatElements = 64;                // read from one floating-point constant
inline constexpr size_t kMaxNamedElements = 16;                // of a vector whose unknown elements become symbols
inline constexpr uint32_t kMaxFormulaSize = 1'000;             // operators and operands, written out
inline constexpr int64_t kMaxPeriod = 4'096;                   // of a condition that is reduced to residues
inline constexpr int64_t kVisitsPerNode = 64;  // with kSpareVisits, all the passes over loop bodies in one model
inline constexpr int64_t kSpareVisits = 200'000;
inline constexpr size_t kMaxExpressions = 6'000'000;  // past which loops are not followed, to bound memory

}  // namespace symshape::core
