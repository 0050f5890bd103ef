// One line of a rule file, parsed:  OP(operands; attributes) -> results  for …  if …  expects …  cost …
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/algebra/algebra.hpp"
#include "host/rule_files/source.hpp"
#include "symshape/dtype.h"

namespace symshape::host::rule_files {

// A size, a run of axes, an attribute or an unknown.
struct Variable {
  std::string name;
  bool is_list = false;
  bool is_used = false;
};

// One mention of a variable.
struct Mention {
  enum class Form {
    number,   // N
    items,    // *lead
    item,     // pads[0]
    product,  // prod(lead)
    length,   // len(lead)
  };

  size_t variable;
  Form form;
  int64_t index;
  size_t offset;
};

// Each mention is a symbol of its own, so parsing cancels nothing that the op's sizes might leave undefined.
struct Formula {
  core::Expr expr;
  size_t first_mention;
  size_t end_mention;
  std::string text;
};

// What stands between the commas of a shape.
struct Entry {
  enum class Kind { formula, name, run, any_size, any_run };

  Kind kind;
  Formula formula{};  // its one mention is a name's or a run's variable

  [[nodiscard]] bool is_run() const { return kind == Kind::run || kind == Kind::any_run; }
};

// The ranks that an operand may have.
struct Ranks {
  int64_t least;
  int64_t greatest;
};

struct Operand {
  std::string name;
  size_t offset;
  bool is_optional;
  std::optional<std::vector<Entry>> shape{};  // none for any value
  Ranks ranks{0, INT64_MAX};
};

struct Parameter {
  size_t variable;
  size_t offset;
  std::optional<std::vector<Number>> fallback{};
};

struct Result {
  symshape_dtype dtype = SYMSHAPE_DTYPE_UNKNOWN;
  size_t dtype_operand = 0;  // counts if there is no dtype
  std::vector<Entry> shape{};
  std::optional<size_t> viewed_operand{};
};

struct Unknown {
  size_t variable;
  Formula lower;
  std::optional<Formula> upper;
};

struct Signature {
  std::unique_ptr<core::Algebra> algebra = std::make_unique<core::Algebra>();
  std::vector<Variable> variables;
  std::vector<Mention> mentions;  // by symbol
  std::vector<Operand> operands;
  std::vector<Parameter> attributes;
  std::vector<Result> results;
  std::vector<Formula> conditions;
  std::vector<Formula> expectations;  // where one fails, nobody knows what the op does
  std::vector<Unknown> unknowns;
  std::optional<Formula> cost;
  size_t results_offset = 0;
};

// The attributes that hold floats. Only an op tells which do, and arithmetic on them means something else, so its
// signature is parsed again with them as constants.
using FloatAttributes = std::map<std::string, std::vector<double>, std::less<>>;

Signature parse_signature(const Source& source, const Statement& statement, const FloatAttributes& floats = {});

// Whether the operands of some op could fit both, going by which are present and by their ranks.
bool overlap(const std::vector<Operand>& a, const std::vector<Operand>& b);

}  // namespace symshape::host::rule_files
