// Which attributes one call of a rule has asked for. That tells a rule that misspells a name from an op that lacks it.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/graph/graph.hpp"

namespace symshape::core {

class AttributeReads {
 public:
  // `call` counts the rule's calls of the host.
  void note(std::string_view name, bool is_found, size_t call);

  // The names that found nothing.
  [[nodiscard]] std::span<const std::string> lacked() const { return lacked_; }
  // The one of those that a rejection is about: its message quotes it, or the call before asked for it. May be null.
  [[nodiscard]] const std::string* cause_of(std::string_view rejection, size_t call) const;
  // "asked for attribute 'factr', which the op lacks; did you mean 'factor'?", if the op has one of nearly that name
  // that the rule has not read. Otherwise empty.
  [[nodiscard]] std::string misspelling(std::string_view name, std::span<const Attribute> attributes) const;

 private:
  std::vector<std::string> found_;
  std::vector<std::string> lacked_;
  size_t last_lacking_call_ = 0;
};

}  // namespace symshape::core
