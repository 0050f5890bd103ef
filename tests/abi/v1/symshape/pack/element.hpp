// What is known of one element of a small tensor.
#pragma once

#include <optional>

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
  static Element quotient(Dim value, Dim divisor) {
    return Element({SYMSHAPE_ELEMENT_QUOTIENT, value.raw(), divisor.raw(), 0});
  }
  static Element product(Dim value, float factor) {
    return Element({SYMSHAPE_ELEMENT_PRODUCT, value.raw(), {}, factor});
  }

  [[nodiscard]] const symshape_element& raw() const { return raw_; }
  [[nodiscard]] Kind kind() const { return static_cast<Kind>(raw_.kind); }
  // The integer, a quotient's dividend or a product's symbolic factor.
  [[nodiscard]] Dim value() const { return Dim(raw_.value); }
  [[nodiscard]] Dim divisor() const { return Dim(raw_.divisor); }
  [[nodiscard]] double factor() const { return raw_.real; }

  [[nodiscard]] std::optional<Dim> integer() const {
    return kind() == Kind::integer ? std::optional<Dim>(value()) : std::nullopt;
  }
  // The number, if it does not depend on any size.
  [[nodiscard]] std::optional<double> constant() const {
    if (kind() == Kind::real) return raw_.real;
    if (kind() == Kind::integer && raw_.value.handle == 0) return static_cast<double>(raw_.value.constant);
    return std::nullopt;
  }

 private:
  symshape_element raw_{};
};

using Elements = List<Element>;

inline Elements to_elements(const Shape& integers) { return Elements::from(integers.begin(), integers.end()); }

}  // namespace symshape
