#include "binding.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <utility>

namespace symshape::python {
namespace {

thread_local LibraryCall* innermost_call = nullptr;

const char* exception_name(symshape_status status) {
  switch (status) {
    case SYMSHAPE_CANNOT_RUN: return "CannotRunError";
    case SYMSHAPE_BAD_ARGUMENT: return "ArgumentError";
    case SYMSHAPE_BAD_MODEL: return "ModelError";
    case SYMSHAPE_BAD_PACK: return "PackError";
    case SYMSHAPE_OVER_LIMIT: return "LimitError";
    case SYMSHAPE_IO_ERROR: return "FileError";
    default: return "Error";
  }
}

nb::object exception_of(const Error& error) {
  return nb::module_::import_("symshape._errors").attr(exception_name(error.status()))(decoded(error.what()));
}

void set_python_error(nb::handle exception) { PyErr_SetObject(exception.type().ptr(), exception.ptr()); }

void raise_in_python(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    if (error.status() == SYMSHAPE_OUT_OF_MEMORY) throw std::bad_alloc();
    set_python_error(exception_of(error));
  }
}

}  // namespace

const char* c_string(const nb::bytes& bytes) {
  if (view_of(bytes).find('\0') != std::string_view::npos) {
    throw Error(SYMSHAPE_BAD_ARGUMENT, "a path, name or option must not hold a NUL");
  }
  return bytes.c_str();
}

nb::object decoded(std::string_view text) {
  PyObject* result = PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "surrogateescape");
  if (result == nullptr) throw nb::python_error();
  return nb::steal(result);
}

nb::object text_or_none(const char* text) { return text == nullptr ? nb::none() : decoded(text); }

nb::object dtype_or_none(symshape_dtype dtype) {
  return dtype == SYMSHAPE_DTYPE_UNKNOWN ? nb::none() : decoded(symshape_dtype_describe(dtype).name);
}

Settings settings_of(const SettingRows& given) {
  static constexpr int64_t kNoIntegers = 0;  // a null array would make the setting one of text
  Settings settings;
  for (const auto& [option, text, integers, reals] : given) {
    const char* name = text ? c_string(*text) : nullptr;
    if (integers) {
      settings.push_back(
          {option.c_str(), name, integers->size(), integers->empty() ? &kNoIntegers : integers->data(), nullptr});
    } else {
      settings.push_back({option.c_str(), name, reals ? reals->size() : 0, nullptr, reals ? reals->data() : nullptr});
    }
  }
  return settings;
}

Engine engine_with(const nb::list& packs, symshape_logger logger, void* context) {
  Engine engine(SYMSHAPE_PACKS_BUILT_IN | SYMSHAPE_PACKS_FROM_ENVIRONMENT, logger, context);
  for (const nb::handle pack : packs) add_pack(engine, pack);
  return engine;
}

// Only the main thread handles signals.
LibraryCall::LibraryCall()
    : outer_(std::exchange(innermost_call, this)), handles_signals_(syscall(SYS_gettid) == getpid()) {
  symshape_set_interrupt(should_stop, this);
}

LibraryCall::~LibraryCall() {
  innermost_call = outer_;
  symshape_set_interrupt(outer_ != nullptr ? should_stop : nullptr, outer_);
}

LibraryCall* LibraryCall::innermost() { return innermost_call; }

int LibraryCall::should_stop(void* context) {
  LibraryCall& call = *static_cast<LibraryCall*>(context);
  if (call.handles_signals_ && !call.interruption && Clock::now() >= call.next_look_) {
    const Gil held(call, true);
    if (PyErr_CheckSignals() != 0) call.interruption = std::make_exception_ptr(nb::python_error());
    call.next_look_ = Clock::now() + kPeriod;
  }
  return call.interruption ? 1 : 0;
}

bool LibraryCall::hold_gil(bool is_held) {
  const bool was_held = released_ == nullptr;
  if (was_held && !is_held) released_ = PyEval_SaveThread();
  if (is_held && !was_held) parked_at_exit([&] { PyEval_RestoreThread(std::exchange(released_, nullptr)); });
  return was_held;
}

void LibraryCall::raise_interruption() const {
  if (interruption) std::rethrow_exception(interruption);
}

void LibraryCall::raise_python_error_behind(const Error& error) const {
  raise_interruption();
  if (error.status() != SYMSHAPE_BAD_PACK || rule_error.is_none()) return;
  const nb::object exception = exception_of(error);
  exception.attr("__cause__") = rule_error;
  set_python_error(exception);
  throw nb::python_error();
}

void define_errors() { nb::register_exception_translator(raise_in_python); }

}  // namespace symshape::python
