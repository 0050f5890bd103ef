// Lets the caller stop long work on its own thread.
#pragma once

#include <exception>

namespace symshape::core {

// Not an Error, so that no code takes it for an answer about the model.
struct Interrupted : std::exception {};

struct InterruptCheck {
  int (*should_stop)(void* context) = nullptr;
  void* context = nullptr;
};

inline thread_local constinit InterruptCheck interrupt_check;

// Every loop that can run for long calls it. It throws Interrupted.
inline void stop_if_asked() {
  const InterruptCheck check = interrupt_check;
  if (check.should_stop != nullptr && check.should_stop(check.context) != 0) throw Interrupted();
}

}  // namespace symshape::core
