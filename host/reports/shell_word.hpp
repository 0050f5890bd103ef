// For a user's text in a command that we print.
#pragma once

#include <string>
#include <string_view>

namespace symshape::host {

// With a backslash before each character that a shell might read more into.
inline std::string shell_word(std::string_view text) {
  constexpr std::string_view kSpecial = " !\"#$&'()*;<>?[\\]^`{|}~";
  std::string word;
  for (const char c : text) {
    if (kSpecial.find(c) != std::string_view::npos) word += '\\';
    word += c;
  }
  return word;
}

}  // namespace symshape::host
