// The result of an Einstein summation, such as "bij,bjk->bik".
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
    if (arrow == std::string::npos) return einsum.implicit_result();
    return einsum.result(einsum.parse(std::string_view(equation).substr(arrow + 2)));
  }

 private:
  struct Term {
    std::string labels;
    std::optional<int64_t> ellipsis;  // how many labels come before it
  };
  struct Label {
    Dim size = 1;
    int64_t uses = 0;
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
      sizes = sizes.slice(0, *term.ellipsis) + sizes.slice(end);
    }
    for (int64_t axis = 0; axis < count; ++axis) {
      const char letter = term.labels[axis];
      if (repeats_ == Repeats::square_diagonal) {
        op_.require(sizes[axis] == sizes[static_cast<int64_t>(term.labels.find(letter))], "a diagonal must be square");
      }
      label(letter).size = broadcast(op_, label(letter).size, sizes[axis]);
      ++label(letter).uses;
    }
  }

  Shape result(const Term& term) {
    Shape shape;
    for (const char letter : term.labels) {
      op_.require(label(letter).uses > 0, "each label of the result must be one of an operand");
      op_.require(repeats_ == Repeats::free || term.labels.find(letter) == term.labels.rfind(letter),
                  "the result must not repeat a label");
      shape.push_back(label(letter).size);
    }
    return term.ellipsis ? shape.slice(0, *term.ellipsis) + ellipsis_ + shape.slice(*term.ellipsis) : shape;
  }

  // Without an arrow: the ellipsis, then the labels that are used once, in ASCII order.
  [[nodiscard]] Shape implicit_result() const {
    Shape shape = ellipsis_;
    for (const Label& entry : labels_) {
      if (entry.uses == 1) shape.push_back(entry.size);
    }
    return shape;
  }

  Op& op_;
  Repeats repeats_;
  std::array<Label, 'z' + 1> labels_;
  Shape ellipsis_;
};

}  // namespace symshape
