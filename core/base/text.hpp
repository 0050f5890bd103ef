// Users' names inside our messages.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace symshape::core {

// The text with backslashes, control characters and bytes that are not UTF-8 escaped, so that a terminal shows it
// rather than obeys it.
std::string printable(std::string_view text);

// printable(text) in single quotes.
std::string in_quotes(std::string_view text);

// "; did you mean 'a' or 'b'?" with the candidates closest to a misspelt name, or else a list of the first few.
// Empty if there are no candidates.
std::string suggestions(std::string_view name, std::span<const std::string_view> candidates);

}  // namespace symshape::core
