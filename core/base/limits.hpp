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
inline constexpr size_t kMaxSummarised = size_t{1} << 20;  // elements of an int64 constant whose extremes are read
inline constexpr size_t kMaxCases = 8;                     // of one tensor's rank
inline constexpr int kMaxCaseDepth = 4;                    // conditions that one op's operands are split by
inline constexpr int kMaxDerivationSteps = 4'096;          // followed back to bound one tensor of indices
inline constexpr int kMaxDerivationDepth = 200;
inline constexpr int64_t kSpareVisits = 200'000;
inline constexpr size_t kMaxExpressions = 6'000'000;  // past which loops are not followed, to bound memory

// The algebra's. Past the first three a formula is Unrepresentable; past the others it is not factored further.
inline constexpr size_t kMaxTerms = 512;                        // of a product, multiplied out
inline constexpr size_t kMaxDegree = 64;                        // of a monomial
inline constexpr int64_t kMaxMergedDivisor = int64_t{1} << 40;  // larger ones would overflow as they are evaluated
inline constexpr size_t kMaxFactoredAtoms = 8;
inline constexpr size_t kMaxFactoredTerms = 64;
inline constexpr int kMaxFactorDepth = 3;

// The solver's. Past one, a question stays undecided or a formula stays as it is; see Reason in solver/reason.hpp.
inline constexpr int kSearchSteps = 400;  // rewritings and lemmas that are tried for one question
inline constexpr int kStepsPerCase = 10;  // of those, what supposing a case costs
inline constexpr int kMaxNestedCases = 2;
inline constexpr int kMaxProofDepth = 4;         // of lemmas about a nonlinear formula
inline constexpr int kMaxSolverDepth = 300;      // of simplify and bounds, which follow chains of replacements
inline constexpr int kMaxConsequenceDepth = 8;   // of facts that are derived from a new one
inline constexpr int kFreeConsequenceDepth = 2;  // deeper ones cost a search step each
inline constexpr int kMaxFollowedEnds = 32;  // depth to which bounds follow u2 <= u1 <= n; linear arithmetic goes on
inline constexpr size_t kMaxRevisitedFacts = 64;        // of a symbol that is narrowed or replaced, the latest
inline constexpr size_t kMaxRelationsTried = 8;         // of an atom in a nonlinear formula, the latest
inline constexpr uint32_t kMaxReplacementSize = 100;    // of an equation that is solved for a symbol
inline constexpr size_t kMaxPropagatedTerms = 8;        // of an inequality that bounds each of its terms
inline constexpr size_t kMaxRewrittenTerms = 32;        // of a sum that is rewritten by an equation or an identity
inline constexpr size_t kMaxShiftedDegree = 6;          // of a polynomial whose sign is read from its coefficients
inline constexpr size_t kMaxComparedOperands = 12;      // of a min, max or broadcast that are compared pair by pair
inline constexpr size_t kMaxPairedSizes = 8;            // of a broadcast whose sizes of one symbol are taken in pairs
inline constexpr int64_t kWalkSteps = 64 * kMaxPeriod;  // operators evaluated for a formula of one symbol
inline constexpr size_t kMaxMemos = size_t{1} << 17;    // answers kept; others are worked out again

inline constexpr int64_t kExampleSteps = 180;  // operators of facts that are evaluated in search of a counterexample

// Linear arithmetic's, with steps in coefficients visited. A question that is wholly linear draws on the solver's
// savings, to which each question adds, so a hard one can go far and yet the total is linear in their number.
inline constexpr int64_t kLinearStepsPerQuestion = 1'000;  // for its nonlinear parts and its cases
inline constexpr size_t kMaxFactsWithCases =
    24;                                          // that are used for one question: those with `or`, `!=`, min and so on
inline constexpr size_t kFewFactsWithCases = 2;  // comparisons only, for a case, an open size or a symbol in many facts
inline constexpr int64_t kFirstLinearSteps = 1'000'000;  // saved at the start
inline constexpr int64_t kLinearStepsSaved = 2'000;      // by each question
inline constexpr int64_t kMaxLinearSteps = 20'000'000;   // that can be saved up
inline constexpr size_t kNearbyFacts =
    16;  // are tried first, and alone if the question has a symbol that is in no fact

// The contract's and its advice's. Past one, it is longer or has less advice, and means the same.
inline constexpr int kMaxContractRounds = 3;
inline constexpr size_t kMaxListedRanges = 24;              // in a condition on one size
inline constexpr int64_t kMaxScannedSizes = 1 << 16;        // below the point from which its residues repeat
inline constexpr uint32_t kMaxResidueListSize = 100;        // written out, unless the condition was a third as long
inline constexpr int64_t kMaxEqualSizeTried = 2'048;        // for advice such as "height = width from 32"
inline constexpr int64_t kMaxNearestRuns = 4 * kMaxPeriod;  // of the conditions, to find the nearest size that works

// Searches over input sizes, in steps of a compiled program. Past one, a range is a bound and a gate cannot tell. Each
// search that runs out halves the allowance of the next, so that many hard formulas cannot add up to a hang.
inline constexpr size_t kFirstSearchSteps = 2'000'000;
inline constexpr size_t kLeastSearchSteps = 20'000;
inline constexpr size_t kLeastSearchRuns = 500;      // of the program, however long it is
inline constexpr size_t kRangeSteps = 20'000'000;    // for all the sizes of a model together,
inline constexpr size_t kRangeStepsPerCell = 2'000;  // plus these for each operator in their formulas
inline constexpr int kMaxTrials = 32;  // inferences at given sizes, to close in on where a request starts to fail
inline constexpr int64_t kMaxFamilyPeriod = int64_t{1} << 16;  // whose divisors are tried for the sizes that work
inline constexpr int kMaxFamilyProofs = 6;
inline constexpr size_t kMaxProfiles = 8;  // for trtexec

}  // namespace symshape::core
