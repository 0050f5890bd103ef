#include "host/api/boundary.hpp"

#include <new>

namespace symshape::api {
namespace {

thread_local std::string last_message;
thread_local const char* last_error = "";

symshape_status status_of(core::Fault fault) {
  switch (fault) {
    case core::Fault::cannot_run: return SYMSHAPE_CANNOT_RUN;
    case core::Fault::bad_argument: return SYMSHAPE_BAD_ARGUMENT;
    case core::Fault::bad_model: return SYMSHAPE_BAD_MODEL;
    case core::Fault::bad_pack: return SYMSHAPE_BAD_PACK;
    case core::Fault::over_limit: return SYMSHAPE_OVER_LIMIT;
    case core::Fault::io: return SYMSHAPE_IO_ERROR;
  }
  return SYMSHAPE_INTERNAL_ERROR;
}

const char* remedy_text(core::Remedy remedy) {
  switch (remedy) {
    case core::Remedy::none: break;
    case core::Remedy::state_range: return " (see --dim NAME=LO..HI)";
    case core::Remedy::state_contents: return " (see --value INPUT=N,N...)";
    case core::Remedy::give_shape: return " (see --input)";
  }
  return "";
}

symshape_status remember(symshape_status status, const std::string& message) {
  last_message = message;
  return fail(status, last_message.c_str());
}

// Throws if memory ran out, whether before or now.
symshape_status remember_exception() try { throw; } catch (const core::Error& error) {
  return remember(status_of(error.fault()), std::string(error.what()) + remedy_text(error.remedy()));
} catch (const core::Interrupted&) {
  return fail(SYMSHAPE_INTERRUPTED, "interrupted");
} catch (const std::bad_alloc&) {
  throw;
} catch (const std::exception& error) {
  return remember(SYMSHAPE_INTERNAL_ERROR, std::string("internal error: ") + error.what());
} catch (...) {
  return remember(SYMSHAPE_INTERNAL_ERROR, "internal error: an exception of unknown type");
}

}  // namespace

symshape_status fail(symshape_status status, const char* message) noexcept {
  last_error = message;
  return status;
}

symshape_status status_of_exception() noexcept {
  try {
    return remember_exception();
  } catch (const std::bad_alloc&) {
    return fail(SYMSHAPE_OUT_OF_MEMORY, "out of memory");
  }
}

void refuse_argument(const std::string& message) { throw core::Error(core::Fault::bad_argument, message); }

void refuse_null(const char* parameter) { refuse_argument(std::string("'") + parameter + "' must not be null"); }

const char* c_string_in(core::Arena& arena, std::string_view text) {
  const std::span<char> copy = arena.allocate<char>(text.size() + 1);
  copy[text.copy(copy.data(), text.size())] = '\0';
  return copy.data();
}

void check_index(size_t index, size_t count, const char* noun) {
  if (index < count) return;
  refuse_argument(std::string("there is no ") + noun + " at index " + std::to_string(index) + "; the count is " +
                  std::to_string(count));
}

}  // namespace symshape::api

const char* symshape_last_error() { return symshape::api::last_error; }

void symshape_set_interrupt(symshape_interrupt should_stop, void* context) {
  symshape::core::interrupt_check = {should_stop, context};
}

const char* symshape_version() { return SYMSHAPE_VERSION; }
