#include "host/reports/gates.hpp"

#include "host/reports/queries.hpp"
#include "host/reports/requests.hpp"
#include "host/reports/text_table.hpp"

namespace symshape::host {
namespace {

void write_limits(const std::vector<std::string>& guards, const std::vector<std::string>& doubts, Output& out) {
  write_section("while", sentence_rows(guards), out);
  write_section("caveats", sentence_rows(doubts), out);
}

// Null if symshape cannot tell.
Entry is_covered(const core::Coverage& coverage) {
  if (coverage.difference) return false;
  return core::cannot_tell(coverage.cause) ? Entry() : Entry(true);
}

const std::vector<core::NamedInput>* request_of(const core::Coverage& coverage) {
  return coverage.difference ? &coverage.difference->request : nullptr;
}

}  // namespace

void range_check_text(const core::RangeCheck& outcome, Output& out) {
  const core::CheckResult& result = outcome.result;
  if (outcome.counterexample) {
    out << "error: not every size in the ranges works: " << (outcome.place.empty() ? "" : "at " + outcome.place + ", ")
        << result.violations[0].cause() << "\n       the request is " << request_text(*outcome.counterexample) << "\n";
    return;
  }
  if (core::cannot_tell(result.cause)) {
    out << "unknown: cannot tell whether every size in the ranges works, since " << cause_text(result.cause) << "\n";
  } else {
    out << (result.cause == core::Cause::none ? "ok: every size in the ranges works\n"
                                              : "ok: nothing is known to fail in these ranges; the data decides\n");
  }
  write_limits(outcome.guards, result.doubts, out);
}

Document range_check_json(const core::RangeCheck& outcome) {
  Document report = check_json(*outcome.result.basis, outcome.result);
  add_request(report, "counterexample", outcome.counterexample ? &*outcome.counterexample : nullptr);
  report.sentences("while", outcome.guards);
  return report;
}

void diff_text(const core::Diff& diff, const ModelNames& names, Output& out) {
  const auto& [old_model, new_model] = names;
  const std::string claim =
      new_model + " accepts every request that " + old_model + " does, with the same output shapes";
  if (const std::optional<core::Difference>& found = diff.of_old.difference) {
    const std::string request = request_text(found->request);
    out << "error: " << new_model
        << (found->is_refused ? " refuses " + request + ", which " + old_model + " accepts: "
                              : " answers " + request + " otherwise than " + old_model + ": ")
        << found->reason << "\n";
  } else if (core::cannot_tell(diff.of_old.cause)) {
    out << "unknown: cannot tell whether " << claim << ", since " << cause_text(diff.of_old.cause) << "\n";
  } else {
    out << "ok: " << claim << (diff.of_old.cause == core::Cause::none ? "\n" : ", as far as sizes decide\n");
  }
  if (const std::optional<core::Difference>& found = diff.of_new.difference) {
    write_section("more",
                  {{new_model + " accepts " + request_text(found->request) + ", which " + old_model +
                    " refuses: " + found->reason}},
                  out);
  } else {
    const char* extent =
        core::cannot_tell(diff.of_new.cause) ? " was not found to accept anything" : " accepts nothing";
    write_section("more", {{new_model + extent + " that " + old_model + " refuses"}}, out);
  }
  write_limits(diff.of_old.guards, diff.of_old.doubts, out);
}

Document diff_json(const core::Diff& diff) {
  const auto reason = [](const core::Coverage& each) {
    return each.difference ? Entry(each.difference->reason) : Entry();
  };
  const Entry is_no_wider = is_covered(diff.of_new);
  Document report;
  report.field("compatible", is_covered(diff.of_old));
  report.field("decided", diff.of_old.cause == core::Cause::none);
  report.field("cause", cause_entry(diff.of_old.cause));
  add_request(report, "witness", request_of(diff.of_old));
  report.field("reason", reason(diff.of_old));
  report.field("accepts_more", is_no_wider.is_null() ? Entry() : Entry(!is_no_wider.get<bool>()));
  add_request(report, "newly_accepted", request_of(diff.of_new));
  report.sentences("while", diff.of_old.guards);
  report.sentences("caveats", diff.of_old.doubts);
  return report;
}

}  // namespace symshape::host
