// Whether a model runs at given input sizes, and if not, which op fails and which sizes would work.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/plan/plan.hpp"
#include "core/queries/request.hpp"
#include "core/queries/sized_value.hpp"

namespace symshape::core {

// The closest values of one symbol that work while the others stay as they are. None where a bounded search finds none.
struct Nearest {
  SymbolId symbol;
  std::optional<int64_t> below{};
  std::optional<int64_t> above{};
};

// All its text is safe to print.
struct Violation {
  NodeId node = kNoNode;  // none if an input is not as declared or stated
  std::string message{};
  std::vector<std::string> operands{};  // the op's, with concrete sizes: "[1, 96, 3, 12]"
  std::vector<Nearest> nearest{};       // for each symbol to blame
  std::string advice{};
  size_t cause_start = 0;  // in the message, after the sizes that it blames

  [[nodiscard]] std::string cause() const { return message.substr(cause_start); }
};

struct Suggestion {
  std::vector<NamedInput> request;  // with contents only for inputs whose given contents had to change
  Cause cause = Cause::none;        // of what `check` still cannot say of it
};

struct CheckResult {
  Verdict verdict = Verdict::valid;
  Cause cause = Cause::none;  // of an undecided verdict
  // The first is the op that would fail first. Each later one remains once those before it are put right.
  std::vector<Violation> violations{};
  std::vector<SizedValue> outputs{};  // by Graph::outputs; empty if invalid
  std::vector<std::string> doubts{};  // why it is undecided
  // Where the model had to be inferred again, the analysis that the symbols and values above belong to.
  std::shared_ptr<const Analysis> basis{};
  std::optional<Suggestion> suggestion{};  // for the caller to fill in with nearest_request
};

// Infers again with a request's numbers for sizes. Rules then follow what no formula can: each turn of a loop, each
// rounding, each choice of rank. The ranges and premises in `options` are dropped. Throws Refusal if it cannot run.
std::unique_ptr<const Analysis> infer_at(const Analysis& analysis, std::span<const InputView> inputs, Options options);

// Judges the sizes that it is given, 0 too. Where the formulas leave something open, it infers again at those sizes.
// `inputs` is by Graph::inputs. Throws Error where a plan would give a PlanError.
CheckResult check(const Analysis& analysis, std::span<const InputView> inputs);

// Likewise, for inputs that go by name, among which may be defaults. Throws Error as in_model_order does.
CheckResult check(const Analysis& analysis, std::span<const NamedInput> given);

}  // namespace symshape::core
