// The report of `infer --format html`: one page that needs no other file and no network.
#pragma once

#include <string_view>

#include "core/infer/analysis.hpp"
#include "host/reports/output.hpp"

namespace symshape::host {

// `title` is any text, such as the model's file name.
void infer_html(const core::Analysis& analysis, std::string_view title, Output& out);

}  // namespace symshape::host
