// The reports of `check` over ranges and of `diff`. Each text ends with a newline.
#pragma once

#include <string>

#include "core/queries/diff.hpp"
#include "core/queries/range_check.hpp"
#include "host/reports/document.hpp"
#include "host/reports/output.hpp"

namespace symshape::host {

void range_check_text(const core::RangeCheck& outcome, Output& out);
Document range_check_json(const core::RangeCheck& outcome);

// What the text calls the two models. Safe to print.
struct ModelNames {
  std::string old_model;
  std::string new_model;
};

void diff_text(const core::Diff& diff, const ModelNames& names, Output& out);
Document diff_json(const core::Diff& diff);

}  // namespace symshape::host
