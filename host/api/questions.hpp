// Each question that an analysis answers: from the caller's options, through the core, to a report in either form.
#pragma once

#include <functional>

#include "host/api/handles.hpp"
#include "host/api/option_list.hpp"
#include "host/reports/document.hpp"

namespace symshape::api {

// It keeps its analysis alive. Each form is made only when it is asked for.
struct Report {
  std::function<void(host::Output&)> write_text;
  std::function<host::Document()> document;
  symshape_verdict verdict = SYMSHAPE_VERDICT_VALID;
  int32_t cause = SYMSHAPE_CAUSE_NONE;

  // In the form that the option "format" names.
  void write(const OptionList& options, host::Output& out) const;
};

// These throw core::Error.
Report ask_check(const symshape_analysis* analysis, const OptionList& options);
Report ask_check(const symshape_analysis* analysis, std::span<const symshape_input> request);
Report ask_cost(const symshape_analysis* analysis, const OptionList& options);
Report ask_diff(const symshape_analysis* old_model, const symshape_analysis* new_model, const OptionList& options);
Report ask_explain(const symshape_analysis* analysis, const char* value);
Report ask_ranges(const symshape_analysis* analysis, const OptionList& options);

}  // namespace symshape::api
