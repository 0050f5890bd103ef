// All that a pack written in C++17 or later needs. The headers under symshape/rules/ add helpers for common ops.
#pragma once

#include "symshape/pack/registry.hpp"
