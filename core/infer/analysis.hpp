// All that inference found out about a model. Once made it is constant, and any number of threads may read it.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/algebra/algebra.hpp"
#include "core/graph/graph.hpp"
#include "core/infer/derivation.hpp"
#include "core/infer/doubt.hpp"
#include "core/infer/guards.hpp"
#include "core/infer/options.hpp"
#include "core/infer/value.hpp"
#include "core/solver/interval.hpp"
#include "core/solver/reason.hpp"

namespace symshape::core {

class Rules;
class Solver;

struct Symbol {
  enum class Role : uint8_t {
    input_size,     // a dynamic dimension of an input
    input_element,  // an element of a short integer or bool input
    open,           // depends on data, or on something that symshape does not know
  };

  Role role = Role::open;
  Cause cause = Cause::none;  // why the input shapes do not give it
  Expr expr{};
  Interval range{};        // as stated or assumed, before any requirement
  bool is_stated = false;  // the caller gave the range, so it is not Options::least_size and up by default
  // For an input's symbol: the first place where it stands.
  uint32_t input = 0;     // index into Graph::inputs
  uint32_t position = 0;  // the axis, or the element's index
  // For an open one.
  NodeId origin = kNoNode;  // none if an input's type leaves it open
  std::optional<Expr> lower{};
  std::optional<Expr> upper{};
  bool nested = false;  // made inside a region, so its bounds hold only when that region runs
};

// One entry of the log. It is simplified only by earlier entries, so the first that fails is the one to blame.
struct Requirement {
  Cond condition;  // inside a region, it is true wherever the region does not run
  NodeId node;
  std::string_view message;
  std::span<const Value* const> operands;  // as the op saw them
  bool assumed;                            // rests on a shape that the file declares; never used as a fact
};

// One line of the contract.
struct Clause {
  Cond condition;
  std::vector<uint32_t> requirements;  // the entries behind it, in order; at least one
  std::string advice;                  // proved; may be empty. "any multiple of 32 works"
  bool assumed = false;
  std::optional<Reason> limit{};  // of the solver, that kept it from telling whether the other clauses imply this one
};

// The few conditions on the inputs that say what the whole log says of them. With the premises, they are exact.
struct Contract {
  std::vector<Clause> clauses;
  std::vector<uint32_t> on_data;     // the entries that mention an open symbol, which no input decides
  std::vector<std::string> caveats;  // why sizes that meet the clauses might still fail
};

// An input that the model uses as indices, and the range that the caller must keep it to.
struct Duty {
  NodeId node;
  uint32_t input;  // index into Graph::inputs
  bool is_whole;   // otherwise only some of its elements are used, or only at times
  Expr least;
  Expr greatest;
};

// A result that is the bytes of an operand. One that is listed with several is the bytes of one of them.
struct View {
  ValueId result;
  ValueId operand;
};

// Why an op's multiply-accumulates are not counted.
enum class CostGap : uint8_t {
  none,
  no_rule,
  unstated,      // by its rule
  runs_unknown,  // of a region around it
  runs_differ,   // in what they cost, with no formula for the sum
  too_large,
};

// What an op adds to one run of the model. One that is walked several times, as in a loop, may have several.
struct Charge {
  NodeId node = kNoNode;
  CostGap gap = CostGap::none;
  Expr macs{};  // unless there is a gap
};

struct MissingRule {
  OpTypeId type;
  NodeId first;
  uint32_t count;
};

struct Analysis {
  // What it was inferred from.
  std::shared_ptr<const Graph> graph;
  std::shared_ptr<const Rules> rules;
  Options options;

  Algebra algebra;
  ValueTable value_table;
  Arena arena;

  std::vector<Symbol> symbols;            // by SymbolId; those of inputs come first
  std::vector<std::string> symbol_names;  // by SymbolId; distinct identifiers
  std::vector<SymbolId> open_sizes;       // the open symbols that some shape or condition mentions, in order
  std::vector<SymbolId> freed_sizes;      // input sizes that the file fixes, and the caller gave a range
  bool has_data_symbols = false;

  // By Graph::inputs: as declared, before any substitution. Each size and element is a constant or a lone symbol.
  // A stated range narrows a symbol and does not replace it; stated contents make an input's elements constants.
  std::vector<const Value*> inputs;
  // By ValueId, simplified under the whole contract. Never null: one in a region that cannot run is unknown.
  std::vector<const Value*> values;
  // Likewise, with Options::for_rewriting, but simplified only by what the op and those before it require. Null if not
  // reached.
  std::vector<const Value*> first_found;
  std::vector<bool> assumed;  // by ValueId: rests on a shape that the file declares for an op without a rule

  // What rules said besides shapes. Of a value in a loop, it is from the last pass.
  std::vector<Derivation> derivations;
  std::vector<DerivationId> derivation_of;  // by ValueId
  std::vector<View> views;
  std::vector<Charge> charges;  // with Options::counts_costs; of all turns, and none for an op that costs nothing

  std::vector<Cond> premises;  // from Options::assumes
  std::vector<Guard> guards;   // past any of them, nothing below and no formula above is to be trusted
  std::vector<Requirement> requirements;
  std::vector<Doubt> doubts;
  std::vector<Duty> duties;
  Contract contract;

  std::vector<MissingRule> missing_rules;
  std::vector<NodeId> left_open;         // ops whose rule could not go on, so that they may need more than is logged
  std::vector<std::string> assumptions;  // sentences for the report
  std::vector<std::string> warnings;     // safe to print; those of the reader are not repeated
};

// Gives a new solver the symbols' ranges and the premises. It works on the analysis's algebra or on a copy.
void assume_premises(const Analysis& analysis, Solver& solver);

// Likewise, and also the contract's clauses and the open symbols' bounds, but nothing that is only assumed.
void assume_contract(const Analysis& analysis, Solver& solver);

}  // namespace symshape::core
