// What the module's files share: conversions, and the way into the library.
//
// A fork holds the GIL. So the library's calls that take a lock, which are those for records and for loading packs,
// keep the GIL, and no child is left with a lock that a thread of its parent held. No rule runs under those locks.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>
#include <unistd.h>

#include <chrono>
#include <exception>
#include <type_traits>

#include "symshape/symshape.hpp"

namespace symshape::python {

namespace nb = nanobind;

using SettingRows = std::vector<std::tuple<std::string, std::optional<nb::bytes>, std::optional<std::vector<int64_t>>,
                                           std::optional<std::vector<double>>>>;

inline std::string_view view_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }
const char* c_string(const nb::bytes& bytes);
// A model's names need not be UTF-8. Decoded in this way, they can be passed back.
nb::object decoded(std::string_view text);
nb::object text_or_none(const char* text);
nb::object dtype_or_none(symshape_dtype dtype);
// The result points into the rows.
Settings settings_of(const SettingRows& given);

template <class Make>
nb::list list_of(int64_t count, Make make) {
  nb::list items;
  for (int64_t i = 0; i < count; ++i) items.append(make(i));
  return items;
}

// Each pack is a path in bytes, or a PythonPack.
void add_pack(Engine& engine, nb::handle pack);
Engine engine_with(const nb::list& packs, symshape_logger logger = nullptr, void* context = nullptr);

// Before 3.14, an interpreter that is exiting ends a daemon thread where it next takes the GIL. That unwinds the stack,
// which aborts the process at the library's edge. So the thread stops here, as it does in later versions.
template <class Call>
auto parked_at_exit(Call call_of_python) {
  try {
    return call_of_python();
  } catch (...) {
    for (;;) pause();
  }
}

// One call of the library, during which Python code may run on this thread: signal handlers, and rules. It keeps what
// they raise, which cannot cross the C API. Calls nest, since that code may call symshape itself.
class LibraryCall {
 public:
  LibraryCall();
  ~LibraryCall();
  LibraryCall(const LibraryCall&) = delete;
  LibraryCall& operator=(const LibraryCall&) = delete;

  // While it lives, the thread holds the GIL, or does not.
  class Gil {
   public:
    Gil(LibraryCall& call, bool is_held) : call_(call), was_held_(call.hold_gil(is_held)) {}
    ~Gil() { call_.hold_gil(was_held_); }
    Gil(const Gil&) = delete;
    Gil& operator=(const Gil&) = delete;

   private:
    LibraryCall& call_;
    bool was_held_;
  };

  // This thread's latest that is under way, or null.
  static LibraryCall* innermost();

  // What the latest rule to fail raised, or None. The library may pass over that failure, as `explain` does.
  nb::object rule_error = nb::none();
  // What ends the call and reaches the caller as it is, such as KeyboardInterrupt.
  std::exception_ptr interruption;

  template <class Call>
  auto run(Call call) try {
    // The library may finish before it next asks whether to stop.
    if constexpr (std::is_void_v<decltype(call())>) {
      call();
      raise_interruption();
    } else {
      auto result = call();
      raise_interruption();
      return result;
    }
  } catch (const Error& error) {
    raise_python_error_behind(error);
    throw;
  }
  template <class Call>
  auto run_without_gil(Call call) {
    return run([&] {
      const Gil released(*this, false);
      return call();
    });
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds kPeriod{50};  // taking the GIL may cost 5 ms

  static int should_stop(void* context);
  // Gives whether it was held.
  bool hold_gil(bool is_held);
  void raise_interruption() const;
  void raise_python_error_behind(const Error& error) const;

  LibraryCall* outer_;
  PyThreadState* released_ = nullptr;
  bool handles_signals_;
  Clock::time_point next_look_ = Clock::now() + kPeriod;
};

template <class Call>
auto without_gil(Call call) {
  return LibraryCall().run_without_gil(call);
}

template <class Write>
nb::bytes written(Write write) {
  std::string text;
  without_gil([&] { write(append_to(text)); });
  return nb::bytes(text.data(), text.size());
}

void define_errors();
void define_command(nb::module_& module);
void define_plan(nb::module_& module);
void define_python_pack(nb::module_& module);
void define_sdk(nb::module_& module);

}  // namespace symshape::python
