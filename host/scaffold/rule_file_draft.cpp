// A rule file with a draft for each op. Every draft is a comment, since its results would be a guess.
#include <algorithm>
#include <set>

#include "core/base/text.hpp"
#include "host/rule_files/source.hpp"
#include "host/scaffold/starter.hpp"

namespace symshape::host {
namespace {

constexpr LiteralSyntax kRuleFileSyntax{[](int64_t number) { return std::to_string(number); }, float_digits,
                                        double_quoted, "[]"};

// Those that a signature can name and compute with.
std::vector<core::Attribute> numeric_attributes(const UnruledOp& op) {
  std::vector<core::Attribute> found;
  for (const core::Attribute& attribute : op.node->attributes) {
    const bool is_numeric = attribute.kind == SYMSHAPE_ATTRIBUTE_INTEGER ||
                            attribute.kind == SYMSHAPE_ATTRIBUTE_INTEGERS ||
                            attribute.kind == SYMSHAPE_ATTRIBUTE_REAL || attribute.kind == SYMSHAPE_ATTRIBUTE_REALS;
    if (is_numeric && rule_files::is_name(attribute.name) && !attribute_literal(attribute, kRuleFileSyntax).empty())
      found.push_back(attribute);
  }
  return found;
}

// A size keeps the model's name for it. Any other gets a name of its own, as one use cannot show what the op fixes.
std::string draft_operands(const UnruledOp& op, const std::vector<core::Attribute>& attributes) {
  std::set<std::string, std::less<>> reserved{"_"}, model_names;
  for (const core::Attribute& attribute : attributes) reserved.emplace(attribute.name);
  for (const UnruledOperand& operand : op.operands) {
    if (operand.sizes) model_names.insert(operand.sizes->begin(), operand.sizes->end());
  }
  int position = 0;
  return comma_list(op.operands, [&](const UnruledOperand& operand) {
    const std::string name = op.operands.size() == 1 ? "x" : "x" + std::to_string(position++);
    if (!operand.sizes) return name + (operand.is_present ? "" : "?");
    int axis = 0;
    const auto size_name = [&](const std::string& size) {
      std::string made = name + "_" + std::to_string(axis++);
      if (rule_files::is_name(size) && !reserved.contains(size)) return size;
      while (reserved.contains(made) || model_names.contains(made)) made += '_';
      return made;
    };
    return name + "[" + comma_list(*operand.sizes, size_name) + "]";
  });
}

std::string draft_of(const UnruledOp& op) {
  if (!rule_files::is_op_name(op.name) || !op.node->regions.empty() || op.node->results.empty()) {
    return "\n# A rule file cannot describe " + double_quoted(op.name) + ". Write its rule in Python or C++.\n";
  }
  const std::vector<core::Attribute> attributes = numeric_attributes(op);
  const auto line = [&](const std::string& operands, auto attribute_text, const char* result) {
    return std::string(op.name) + "(" + operands + (attributes.empty() ? "" : "; ") +
           comma_list(attributes, attribute_text) + ") -> " +
           comma_list(op.node->results, [result](core::ValueId) { return result; }) + "\n";
  };
  const auto name_alone = [](const core::Attribute& attribute) { return attribute.name; };
  const auto with_value = [](const core::Attribute& attribute) {
    return std::string(attribute.name) + "=" + attribute_literal(attribute, kRuleFileSyntax);
  };
  const std::string types =
      comma_list(op.operands, [](const UnruledOperand& each) { return core::printable(each.type); });
  return "\n# " + line(draft_operands(op, attributes), name_alone, "[?]") + "# test " +
         line(types, with_value, "float32[?]");
}

}  // namespace

Starter rule_file_starter(const PackPlan& plan) {
  std::string text =
      "# Shape rules for symshape. The manual's rule-files.md has the whole language.\n\n"
      "# A working rule to copy, and its test.\n" +
      plan.sample_op + "(x[N, C]) -> [N, 2*C]\ntest " + plan.sample_op + "(float32[N, 3]) -> float32[N, 6]\n";
  if (!plan.ops.empty()) {
    text +=
        "\n# Drafts from the model's first use of each op. Check the operands, write each result's sizes in place of "
        "its ?,\n"
        "# add what the op needs after 'if', and remove the '#'.\n";
  }
  for (const UnruledOp& op : plan.ops) text += draft_of(op);
  const std::string file = as_argument(plan.file_name);
  return {{{plan.file_name, text}}, "  symshape test " + file + "\n  symshape infer MODEL --pack " + file + "\n"};
}

}  // namespace symshape::host
