// How C++ rules reach the host, and how they stop early. Not for use by packs.
#pragma once

#include <string>

#include "symshape/pack.h"

namespace symshape::detail {

struct Call {
  const symshape_host* host = nullptr;
  symshape_op* op = nullptr;
  bool rejects_bad_indices = false;
};

// The rule that runs on this thread. It lets `a + b` on dimensions find the host.
inline thread_local Call current_call;

// Unwinds a rule as far as its entry point, where it becomes the rule's outcome.
struct Stop {
  symshape_outcome outcome;
};

[[noreturn]] inline void stop(symshape_outcome outcome) { throw Stop{outcome}; }

template <class Function, class... Arguments>
void call_host(Function symshape_host::*function, Arguments... arguments) {
  const Call call = current_call;
  if ((call.host->*function)(call.op, arguments...) != SYMSHAPE_DONE) stop(SYMSHAPE_FAILED);
}

// For the host functions whose last parameter is their result.
template <class Result, class Function, class... Arguments>
Result ask_host(Function symshape_host::*function, Arguments... arguments) {
  Result result{};
  call_host(function, arguments..., &result);
  return result;
}

[[noreturn]] inline void reject(const std::string& message) {
  current_call.host->reject(current_call.op, message.c_str());
  stop(SYMSHAPE_FAILED);
}

// The rule used an index that it had not checked. That says nothing of the model, unless the pack counts on it.
[[noreturn]] inline void bad_index(const std::string& message, const char* mend) {
  if (current_call.rejects_bad_indices) reject(message);
  current_call.host->report_fault(current_call.op, (message + mend).c_str());
  stop(SYMSHAPE_FAILED);
}

// For a static_assert that fails only where its template is used.
template <class...>
inline constexpr bool kNever = false;

}  // namespace symshape::detail
