// A polynomial over atoms as a plain value, for dividing and factoring without interning the steps on the way.
// Operations throw Unrepresentable as the algebra's do.
#pragma once

#include <optional>
#include <vector>

#include "core/algebra/algebra.hpp"

namespace symshape::core {

class Polynomial {
 public:
  struct Monomial {           // NOLINT(bugprone-exception-escape): moving a SmallVector allocates nothing
    SmallVector<Expr> atoms;  // sorted, with repeats
    int64_t coefficient;
    friend bool operator==(const Monomial&, const Monomial&) = default;
  };

  explicit Polynomial(int64_t constant = 0);
  explicit Polynomial(std::vector<Monomial> terms);
  Polynomial(const Algebra& algebra, Expr e);
  static Polynomial atom(Expr atom) { return Polynomial({{{atom}, 1}}); }

  [[nodiscard]] Expr intern(Algebra& algebra) const;

  // By falling degree, in an order that multiplying by a monomial keeps. The constant, unless it is 0, is last.
  [[nodiscard]] const std::vector<Monomial>& terms() const { return terms_; }
  [[nodiscard]] bool is_constant() const { return terms_.empty() || terms_[0].atoms.empty(); }
  [[nodiscard]] int64_t constant() const;
  // Sorted, each once.
  [[nodiscard]] std::vector<Expr> atoms() const;
  // What multiplies the highest power of the atom.
  [[nodiscard]] Polynomial leading_coefficient(Expr atom) const;

  friend Polynomial operator+(const Polynomial& a, const Polynomial& b);
  friend Polynomial operator-(const Polynomial& a, const Polynomial& b);
  friend Polynomial operator*(const Polynomial& a, const Polynomial& b);
  friend bool operator==(const Polynomial&, const Polynomial&) = default;

 private:
  std::vector<Monomial> terms_;
};

struct Division {
  Polynomial quotient;
  Polynomial remainder;  // no term of it is a multiple of the divisor's first
};

// The divisor is not 0.
Division divide(const Polynomial& dividend, const Polynomial& divisor);
std::optional<Polynomial> exact_quotient(const Polynomial& dividend, const Polynomial& divisor);

struct Factors {
  int64_t constant = 1;
  std::vector<Polynomial> parts;  // each with a positive first term
};

// Finds the factors that sizes multiplied together give: those that lack some atom of the whole.
Factors factor(const Polynomial& polynomial);

}  // namespace symshape::core
