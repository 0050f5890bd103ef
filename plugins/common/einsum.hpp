// The result and the cost of an Einstein summation, such as "bij,bjk->bik".
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "symshape/rules/broadcast.hpp"

namespace symshape {

class Einsum {
 public:
  // A label that one term repeats. ONNX Runtime takes it only for a square diagonal of an operand. Paddle broadcasts it
  // like any other, and in the result makes a diagonal matrix.
  enum class Repeats { square_diagonal, free };

  static Shape result_shape(Op& op, std::string_view text, const List<Value>& operands, Repeats repeats) {
    std::string equation(text);
    std::erase(equation, ' ');
    const size_t arrow = equation.find("->");
    std::string_view terms = std::string_view(equation).substr(0, arrow);
    op.require(std::count(terms.begin(), terms.end(), ',') + 1 == operands.size(),
               "the equation must have one term for each operand");
    Einsum einsum(op, repeats);
    for (const Value& operand : operands) {
      const size_t comma = terms.find(',');
      einsum.bind(einsum.parse(terms.substr(0, comma)), operand);
      terms.remove_prefix(comma == std::string_view::npos ? terms.size() : comma + 1);
    }
    Shape shape = arrow == std::string::npos
                      ? einsum.implicit_result()
                      : einsum.result(einsum.parse(std::string_view(equation).substr(arrow + 2)));
    if (op.wants_cost()) op.set_cost(einsum.cost());
    return shape;
  }

 private:
  struct Term {
    std::string labels;
    std::optional<int64_t> ellipsis;  // how many labels come before it
  };
  struct Label {
    Dim size = 1;
    int64_t uses = 0;
    int64_t first = INT64_MAX;  // of the operands that have it; the result comes after them
    int64_t last = 0;

    void use_in(int64_t operand) {
      first = std::min(first, operand);
      last = operand;
    }
  };

  Einsum(Op& op, Repeats repeats) : op_(op), repeats_(repeats) {}

  Label& label(char letter) { return labels_[static_cast<unsigned char>(letter)]; }

  [[nodiscard]] Term parse(std::string_view text) const {
    Term term{std::string(text), std::nullopt};
    if (const size_t dots = text.find("..."); dots != std::string_view::npos) {
      term.labels.erase(dots, 3);
      term.ellipsis = static_cast<int64_t>(dots);
    }
    for (const char letter : term.labels) {
      op_.require((letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z'),
                  "a term of the equation must be letters and at most one ellipsis");
    }
    return term;
  }

  void bind(const Term& term, const Value& operand) {
    const int64_t count = std::ssize(term.labels);
    Shape sizes = term.ellipsis ? operand.with_rank_at_least(count) : operand.with_rank(count);
    if (term.ellipsis) {
      const int64_t end = *term.ellipsis + sizes.size() - count;
      ellipsis_ = broadcast(op_, ellipsis_, sizes.slice(*term.ellipsis, end));
      if (end > *term.ellipsis) ellipsis_label_.use_in(bound_);
      sizes = sizes.slice(0, *term.ellipsis) + sizes.slice(end);
    }
    for (int64_t axis = 0; axis < count; ++axis) {
      const char letter = term.labels[axis];
      if (repeats_ == Repeats::square_diagonal) {
        op_.require(sizes[axis] == sizes[static_cast<int64_t>(term.labels.find(letter))], "a diagonal must be square");
      }
      label(letter).size = broadcast(op_, label(letter).size, sizes[axis]);
      ++label(letter).uses;
      label(letter).use_in(bound_);
    }
    ++bound_;
  }

  Shape result(const Term& term) {
    Shape shape;
    for (const char letter : term.labels) {
      op_.require(label(letter).uses > 0, "each label of the result must be one of an operand");
      op_.require(repeats_ == Repeats::free || term.labels.find(letter) == term.labels.rfind(letter),
                  "the result must not repeat a label");
      shape.push_back(label(letter).size);
      label(letter).use_in(bound_);
    }
    if (term.ellipsis) ellipsis_label_.use_in(bound_);
    return term.ellipsis ? shape.slice(0, *term.ellipsis) + ellipsis_ + shape.slice(*term.ellipsis) : shape;
  }

  // Without an arrow: the ellipsis, then the labels that are used once, in ASCII order.
  Shape implicit_result() {
    Shape shape = ellipsis_;
    ellipsis_label_.use_in(bound_);
    for (Label& entry : labels_) {
      if (entry.uses != 1) continue;
      shape.push_back(entry.size);
      entry.use_in(bound_);
    }
    return shape;
  }

  // The operands are multiplied in from the left, and a label is summed away by the last step that needs it.
  [[nodiscard]] Dim cost() const {
    Dim total = 0;
    for (int64_t step = 1; step < bound_; ++step) {
      const auto is_live = [&](const Label& entry) { return entry.first <= step && (step == 1 || step <= entry.last); };
      Dim products = is_live(ellipsis_label_) ? product(ellipsis_) : 1;
      for (const Label& entry : labels_) products *= is_live(entry) ? entry.size : 1;
      total += products;
    }
    return total;
  }

  Op& op_;
  Repeats repeats_;
  std::array<Label, 'z' + 1> labels_;
  Shape ellipsis_;
  Label ellipsis_label_;  // its sizes are above
  int64_t bound_ = 0;     // operands so far
};

}  // namespace symshape
