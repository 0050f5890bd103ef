#include "malformed.hpp"

#include <unistd.h>

#include <algorithm>
#include <csignal>

namespace symshape::testing {
namespace {

// While it lives, a fatal signal first prints a note. Without it nobody could tell which random case was to blame.
class CrashWatch {
 public:
  explicit CrashWatch(std::string note) {
    note_ = std::move(note);
    struct sigaction action {};
    action.sa_handler = print_and_die;
    for (size_t i = 0; i < std::size(kSignals); ++i) sigaction(kSignals[i], &action, &previous_[i]);
    alarm(kSecondsToHang);
  }
  ~CrashWatch() { restore(); }
  CrashWatch(const CrashWatch&) = delete;
  CrashWatch& operator=(const CrashWatch&) = delete;

 private:
  static constexpr unsigned kSecondsToHang = 60;
  static constexpr int kSignals[] = {SIGSEGV, SIGFPE, SIGILL, SIGABRT, SIGALRM};

  static void restore() {
    alarm(0);
    for (size_t i = 0; i < std::size(kSignals); ++i) sigaction(kSignals[i], &previous_[i], nullptr);
  }
  static void print_and_die(int signal) {
    restore();
    [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, note_.data(), note_.size());
    raise(signal);
  }

  static inline std::string note_;
  static inline struct sigaction previous_[std::size(kSignals)];
};

}  // namespace

Outcome run_watched(const Sketch& sketch, const Engine& engine) {
  const CrashWatch watch("a rule crashed or hung on\n" + to_text(sketch));
  return run(sketch, engine);
}

std::string check_rejection(const Sketch& sketch, const Outcome& outcome) {
  if (outcome.analysis) return "";
  const auto says = [&](const std::string& text) { return outcome.error.find(text) != std::string::npos; };
  const auto is_named = [&](const Step& step) {
    return step.kind == Step::Kind::op && says(step.op.substr(step.op.rfind('.') + 1) + " #");
  };
  // The engine cannot tell an op that lacks a result, operand, axis or attribute from a rule that asks for the wrong
  // one.
  const bool is_rejection = outcome.status == SYMSHAPE_CANNOT_RUN || outcome.status == SYMSHAPE_OVER_LIMIT ||
                            says(" set output ") || says(" left output ") || says(" is out of range for ") ||
                            says(", which the op lacks");
  if (is_rejection && std::any_of(sketch.steps.begin(), sketch.steps.end(), is_named)) return "";
  return "a malformed op must be rejected by name, but\n" + to_text(sketch) + "gives: " + outcome.error;
}

std::string check_malformed(const Sketch& sketch) {
  constexpr int kCopies = 40;
  Mutator mutator(1);
  for (int copy = 0; copy < kCopies; ++copy) {
    Sketch mutated = sketch;
    // They may name symbols that are no longer there.
    mutated.dims.clear();
    mutated.assumes.clear();
    for (int change = 0; change <= copy % 2; ++change) mutator.mutate(mutated);
    std::string fault = check_rejection(mutated, run_watched(mutated, test_engine()));
    if (!fault.empty()) return fault;
  }
  return "";
}

}  // namespace symshape::testing
