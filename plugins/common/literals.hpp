// The elements that an op lists in an attribute.
#pragma once

#include "common/number_format.hpp"

namespace symshape::numeric {

// Unknown, if it is not a plain number.
inline Element literal(const Attribute& attribute, DType dtype) {
  if (attribute.raw().kind == SYMSHAPE_ATTRIBUTE_INTEGER) return numeric::held(attribute.integer(), dtype);
  return attribute.raw().kind == SYMSHAPE_ATTRIBUTE_REAL ? numeric::held_real(attribute.real(), dtype) : Element();
}

// Nothing, if there are too many to follow or they are not plain numbers.
inline Elements literals(const Attribute& attribute, DType dtype) {
  const symshape_attribute& list = attribute.raw();
  Elements elements;
  if (list.count > SYMSHAPE_MAX_ELEMENTS || is_complex(dtype)) return elements;
  if (list.kind == SYMSHAPE_ATTRIBUTE_INTEGERS) {
    for (const int64_t number : attribute.integers()) elements.push_back(numeric::held(number, dtype));
  } else {
    for (const double number : attribute.reals()) elements.push_back(numeric::held_real(number, dtype));
  }
  return elements;
}

}  // namespace symshape::numeric
