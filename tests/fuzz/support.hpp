// For the targets that go through the public API.
#pragma once

#include <functional>

#include "symshape/symshape.hpp"
#include "tests/fuzz/target.hpp"

namespace symshape::fuzz {

// With the built-in packs, which are loaded before fuzzing starts so that their coverage counts.
const Engine& engine();

// The step may be refused, but only for a fault of the input and with a message that is safe to print.
void attempt(const std::function<void()>& step);

// Attempts a report as text and as JSON, and checks that each is what it claims to be.
void attempt_report(const Options& options, const std::function<void(const Writer&, const Options&)>& report);

}  // namespace symshape::fuzz
