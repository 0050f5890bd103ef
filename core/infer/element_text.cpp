#include "core/infer/element_text.hpp"

#include "core/algebra/printer.hpp"

namespace symshape::core {

std::string describe_with_elements(const Value& value, Printer& print) {
  constexpr size_t kMostShown = 8;
  std::string text = describe(value, print);
  if (value.elements.empty() || value.elements.size() > kMostShown) return text;
  std::string elements;
  for (const Element& element : value.elements) {
    if (element.kind != SYMSHAPE_ELEMENT_INTEGER) return text;
    elements += (elements.empty() ? "" : ", ") + print(element.value);
  }
  return text + " {" + elements + '}';
}

}  // namespace symshape::core
