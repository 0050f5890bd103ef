#include "diagnostics.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include "symshape/symshape.h"

namespace symshape::cli {
namespace {

// Most runs log nothing, and never make it.
spdlog::logger& stderr_logger() {
  static spdlog::logger logger = [] {
    spdlog::logger made("symshape", std::make_shared<spdlog::sinks::stderr_sink_st>());
    made.set_pattern("%l: %v");
    made.set_level(spdlog::level::trace);  // the library sends a trace only when it is asked for one
    return made;
  }();
  return logger;
}

}  // namespace

void log_from_library(void* /*context*/, int32_t level, const char* message) {
  stderr_logger().log(level >= SYMSHAPE_LOG_WARNING ? spdlog::level::warn : spdlog::level::trace, message);
}

void log_error(const char* message) { stderr_logger().error(message); }

}  // namespace symshape::cli
