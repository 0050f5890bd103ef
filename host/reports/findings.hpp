// An analysis's conditions and symbols in words, as the reports and the C API all give them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/algebra/printer.hpp"
#include "core/infer/analysis.hpp"
#include "core/queries/pins.hpp"

namespace symshape::host {

struct Timings {
  double load = 0;
  double infer = 0;
};

struct ConditionText {
  std::string holds;
  std::vector<core::NodeId> ops;  // at least one, and each once
  std::string message;            // of the first op; safe to print
  std::string advice;
  bool assumed = false;
};

std::vector<ConditionText> conditions_on_inputs(const core::Analysis& analysis, core::Printer& print);
// Those that mention an open symbol, each once.
std::vector<ConditionText> conditions_on_data(const core::Analysis& analysis, core::Printer& print);

// What the report leads with, and the same as a condition.
struct WorksText {
  std::string text;
  std::string holds;
};

// Nothing if no sizes that work were found.
std::optional<WorksText> works_text(const core::Analysis& analysis);

// "Reshape #5 pins x_0 at 1, with shape: int64[2] {1, -1}"
std::string pin_text(const core::Analysis& analysis, const core::Pin& pin);

struct SymbolText {
  std::string name;
  std::optional<std::string> lower;
  std::optional<std::string> upper;
  std::optional<std::string> op;  // that opened it
};

SymbolText symbol_text(const core::Analysis& analysis, core::SymbolId symbol, core::Printer& print);

// "0 <= k <= N"
std::string bounds_text(const SymbolText& symbol);

}  // namespace symshape::host
