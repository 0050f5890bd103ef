// What is known of one element of a small tensor.
#pragma once

#include <optional>

#include "symshape/pack/dtype.hpp"
#include "symshape/pack/list.hpp"

namespace symshape {

class Element {
 public:
  // pack.h gives the meaning of each.
  enum class Kind {
    unknown = SYMSHAPE_ELEMENT_UNKNOWN,
    integer = SYMSHAPE_ELEMENT_INTEGER,
    real = SYMSHAPE_ELEMENT_REAL,
    quotient = SYMSHAPE_ELEMENT_QUOTIENT,
    product = SYMSHAPE_ELEMENT_PRODUCT,
    formula = SYMSHAPE_ELEMENT_FLOAT,
  };

  Element() = default;
  Element(Dim integer) : raw_{SYMSHAPE_ELEMENT_INTEGER, integer.raw(), {}, 0} {}
  explicit Element(const symshape_element& raw) : raw_(raw) {}
  // A whole number that a double holds exactly becomes an integer.
  static Element real(double number) {
    constexpr double kExactLimit = 0x1p53;
    const bool whole =
        number >= -kExactLimit && number <= kExactLimit && static_cast<double>(static_cast<int64_t>(number)) == number;
    return whole ? Element(Dim(static_cast<int64_t>(number))) : Element({SYMSHAPE_ELEMENT_REAL, {}, {}, number});
  }
  // These two are for making elements. The host gives them back as Kind::formula.
  static Element quotient(Dim value, Dim divisor) {
    return Element({SYMSHAPE_ELEMENT_QUOTIENT, value.raw(), divisor.raw(), 0});
  }
  static Element product(Dim value, float factor) {
    return Element({SYMSHAPE_ELEMENT_PRODUCT, value.raw(), {}, factor});
  }

  [[nodiscard]] const symshape_element& raw() const { return raw_; }
  [[nodiscard]] Kind kind() const { return static_cast<Kind>(raw_.kind); }
  // The integer, a quotient's dividend or a product's symbolic factor.
  [[nodiscard]] Dim value() const { return Dim(plain().raw_.value); }
  [[nodiscard]] Dim divisor() const { return Dim(raw_.divisor); }
  [[nodiscard]] double factor() const { return raw_.real; }

  // The integer that it is. A float that is whole at every size counts.
  [[nodiscard]] std::optional<Dim> integer() const {
    const Element whole = plain();
    return whole.kind() == Kind::integer ? std::optional(Dim(whole.raw_.value)) : std::nullopt;
  }
  // The number, if it does not depend on any size.
  [[nodiscard]] std::optional<double> constant() const {
    if (kind() == Kind::real) return raw_.real;
    if (kind() == Kind::integer && raw_.value.handle == 0) return static_cast<double>(raw_.value.constant);
    return std::nullopt;
  }

  // An integer or a real in place of a float formula, where one will do.
  [[nodiscard]] Element plain() const {
    if (kind() != Kind::formula) return *this;
    return Element(detail::ask_host<symshape_element>(&symshape_host::compute_float, SYMSHAPE_FLOAT_PLAIN,
                                                      SYMSHAPE_FLOAT64, &raw_, nullptr));
  }

 private:
  symshape_element raw_{};
};

// One step of arithmetic on floats, rounded as `dtype` rounds: `operation` is one of pack.h's SYMSHAPE_FLOAT_*.
inline Element compute_float(int32_t operation, DType dtype, const Element& a, const Element& b = {}) {
  if (a.kind() == Element::Kind::unknown) return a;
  return Element(detail::ask_host<symshape_element>(&symshape_host::compute_float, operation,
                                                    static_cast<symshape_dtype>(dtype), &a.raw(), &b.raw()));
}

inline Element select_float(Cond condition, const Element& if_true, const Element& if_false) {
  return Element(detail::ask_host<symshape_element>(&symshape_host::select_float, condition.raw(), &if_true.raw(),
                                                    &if_false.raw()));
}

using Elements = List<Element>;

inline Elements to_elements(const Shape& integers) { return Elements::from(integers.begin(), integers.end()); }

}  // namespace symshape
