#include "core/abi/attribute_reads.hpp"

#include <algorithm>

#include "core/abi/near_names.hpp"
#include "core/base/text.hpp"

namespace symshape::core {

void AttributeReads::note(std::string_view name, bool is_found, size_t call) {
  (is_found ? found_ : lacked_).emplace_back(name);
  if (!is_found) last_lacking_call_ = call;
}

const std::string* AttributeReads::cause_of(std::string_view rejection, size_t call) const {
  for (const std::string& name : lacked_) {
    if (rejection.find(in_quotes(name)) != std::string_view::npos) return &name;
  }
  return !lacked_.empty() && last_lacking_call_ + 1 == call ? &lacked_.back() : nullptr;
}

std::string AttributeReads::misspelling(std::string_view name, std::span<const Attribute> attributes) const {
  for (const Attribute& other : attributes) {
    if (!nearly_same(name, other.name) || std::ranges::find(found_, other.name) != found_.end()) continue;
    return "asked for attribute " + in_quotes(name) + ", which the op lacks; did you mean " + in_quotes(other.name) +
           "?";
  }
  return "";
}

}  // namespace symshape::core
