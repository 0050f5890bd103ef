// Requests, and the causes of doubt about them, as reports give them.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/infer/doubt.hpp"
#include "core/queries/request.hpp"
#include "host/reports/document.hpp"

namespace symshape::host {

// "x=1x3x48x64 size=2 (holding 16,16)". Safe to print.
std::string request_text(std::span<const core::NamedInput> request);

// Adds the shapes by input as `key`, or null. Contents, where there are any, follow as KEY_values.
void add_request(Document& report, const std::string& key, const std::vector<core::NamedInput>* request);

// "an op has no rule"
const char* cause_text(core::Cause cause);
// "no_rule", or null.
Entry cause_entry(core::Cause cause);

}  // namespace symshape::host
