// Warnings, errors and the trace of inference, on stderr.
#pragma once

#include <cstdint>

namespace symshape::cli {

// A symshape_logger.
void log_from_library(void* context, int32_t level, const char* message);

void log_error(const char* message);

}  // namespace symshape::cli
