// What a model shows of its ops that lack a rule, each at its first use.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/infer/analysis.hpp"

namespace symshape::host {

struct UnruledOperand {
  std::string type;  // as the test kit writes it
  bool is_present;
  std::optional<std::vector<std::string>> sizes{};  // none unless it is a tensor of known rank
};

struct UnruledOp {
  std::string_view name;
  std::string function;  // an identifier that no other op has
  int64_t version;
  const core::Node* node;
  std::vector<UnruledOperand> operands{};
};

// They point into the analysis.
std::vector<UnruledOp> unruled_ops(const core::Analysis& analysis);

// How a language writes an attribute's value.
struct LiteralSyntax {
  std::string (*integer)(int64_t);
  std::string (*real)(double);
  std::string (*text)(std::string_view);
  std::string_view brackets;
};

// Empty for a tensor, and for what is too long to write out.
std::string attribute_literal(const core::Attribute& attribute, const LiteralSyntax& syntax);

// With a point or an exponent, if it is finite.
std::string float_digits(double number);
// In double quotes, with escapes that Python reads.
std::string double_quoted(std::string_view text);

template <class Items, class Write>
std::string comma_list(const Items& items, Write write) {
  std::string text;
  for (const auto& item : items) text.append(text.empty() ? "" : ", ").append(write(item));
  return text;
}

// "MyOp v2" gives "my_op_v2". Empty if the text has no ASCII letter or digit.
std::string snake_case(std::string_view text);

}  // namespace symshape::host
