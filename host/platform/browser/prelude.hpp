// Every source of a build for browsers starts with this. It makes up for what Emscripten's libraries lack.
#pragma once

// An array's iterators are then pointers, as in libstdc++. The compiled part of libc++ uses none.
#include <__config>
#undef _LIBCPP_ABI_USE_WRAP_ITER_IN_STD_ARRAY

#include <cerrno>
#include <charconv>
#include <cmath>
#include <concepts>
#include <cstdlib>
#include <string>

#define secure_getenv getenv

// libc++ 19 reads only integers.
#if _LIBCPP_VERSION < 200000
namespace std {

template <floating_point Real>
from_chars_result from_chars(const char* first, const char* last, Real& value) {
  // strtod also takes leading spaces, a plus sign and hexadecimal.
  string text(first, last);
  text.resize(min(text.size(), text.find_first_of("xX \t\n\v\f\r")));
  char* end = nullptr;
  errno = 0;
  const Real read = same_as<Real, float> ? strtof(text.c_str(), &end) : strtod(text.c_str(), &end);
  if (end == text.c_str() || text[0] == '+') return {first, errc::invalid_argument};
  const char* rest = first + (end - text.c_str());
  if (errno == ERANGE && (read == 0 || isinf(read))) return {rest, errc::result_out_of_range};
  value = read;
  return {rest, errc()};
}

}  // namespace std
#endif
