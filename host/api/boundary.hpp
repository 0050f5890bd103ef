// What every function of the C API does at the boundary: check pointers, and turn exceptions into statuses.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "core/base/arena.hpp"
#include "core/base/error.hpp"
#include "core/base/interrupt.hpp"
#include "host/reports/output.hpp"
#include "symshape/symshape.h"

namespace symshape::api {

// Call it inside a catch block. It keeps the message for symshape_last_error.
symshape_status status_of_exception() noexcept;

// For where nothing may be allocated. The message has static storage.
symshape_status fail(symshape_status status, const char* message) noexcept;

template <class Body>
symshape_status guarded(Body&& body) noexcept {
  try {
    body();
    return SYMSHAPE_OK;
  } catch (...) {
    return status_of_exception();
  }
}

[[noreturn]] void refuse_argument(const std::string& message);
[[noreturn]] void refuse_null(const char* parameter);

template <class T>
T* non_null(T* pointer, const char* parameter) {
  if (pointer == nullptr) refuse_null(parameter);
  return pointer;
}

// An empty array may be null.
template <class T>
std::span<T> array(T* first, size_t count, const char* parameter) {
  return {count == 0 ? first : non_null(first, parameter), count};
}

inline std::string_view byte_view(const void* bytes, size_t size) {
  return {array(static_cast<const char*>(bytes), size, "bytes").data(), size};
}

// With a NUL after it.
const char* c_string_in(core::Arena& arena, std::string_view text);

void check_index(size_t index, size_t count, const char* noun);

// Runs a body that writes to the caller's writer.
template <class Body>
symshape_status written(symshape_writer writer, void* context, Body&& body) noexcept {
  return guarded([&] {
    non_null(writer, "writer");
    host::Output out([=](std::string_view piece) {
      core::stop_if_asked();
      if (writer(context, piece.data(), piece.size()) != 0) throw core::Error(core::Fault::io, "the writer failed");
    });
    body(out);
    out.flush();
  });
}

}  // namespace symshape::api
