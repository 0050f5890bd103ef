// The syntax of options' values. Each throws core::Error for text that it cannot read, saying what was expected.
#pragma once

#include <string_view>

#include "core/infer/options.hpp"
#include "core/queries/ranges.hpp"
#include "core/queries/request.hpp"

namespace symshape::api {

// "batch=8", "x[2]=32..960", "past*=0.."
core::StatedRange parse_range(std::string_view option, std::string_view text);

// "sr=16000", "scales=1,1,0.5,0.5", "flag=true"
core::StatedContents parse_value(std::string_view text);

// "x=1,3,48,192", "x=(1, 3, 48, 192)", "x:1x3x48x192", "scalar="
core::NamedInput parse_shape(std::string_view option, std::string_view text);

// "4096", "1.5 GB", "8G", "batch=2GiB"
core::Budget parse_budget(std::string_view text);

}  // namespace symshape::api
