#include "core/abi/near_names.hpp"

#include <algorithm>
#include <string>

namespace symshape::core {
namespace {

std::string bare_letters(std::string_view name) {
  std::string letters;
  for (const char letter : name) {
    if (letter != '_') letters += letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  }
  return letters;
}

}  // namespace

bool nearly_same(std::string_view a, std::string_view b) {
  // One slip turns any shorter name into many others.
  constexpr size_t kShortestWithSlip = 4;
  const std::string first = bare_letters(a), second = bare_letters(b);
  if (std::max(first.size(), second.size()) < kShortestWithSlip) return first == second;
  std::string_view x = first, y = second;
  for (; !x.empty() && !y.empty() && x.front() == y.front(); y.remove_prefix(1)) x.remove_prefix(1);
  for (; !x.empty() && !y.empty() && x.back() == y.back(); y.remove_suffix(1)) x.remove_suffix(1);
  if (x.size() == 2 && y.size() == 2) return x[0] == y[1] && x[1] == y[0];
  return x.size() <= 1 && y.size() <= 1;
}

std::string_view without_domain(std::string_view op) { return op.substr(op.rfind('.') + 1); }

}  // namespace symshape::core
