// The C API's guards.
#include "host/reports/guard.hpp"

#include <charconv>

#include "core/base/text.hpp"
#include "core/memory/arena_plan.hpp"
#include "host/api/boundary.hpp"
#include "host/api/handles.hpp"
#include "host/api/option_list.hpp"
#include "host/rewrite/output_file.hpp"
#include "symshape/arena.h"

using namespace symshape;
using api::non_null;

namespace {

host::GuardOptions guard_options(const symshape_option* options, size_t count, const std::string& default_prefix) {
  const api::OptionList given(options, count, {"prefix", "arena", "layout", "alignment"});
  host::GuardOptions result{given.value("prefix").value_or(default_prefix), given.flag("arena"), given.flag("layout"),
                            core::kDefaultAlignment};
  if (const std::optional<std::string> text = given.value("alignment")) {
    if (!result.has_arena && !result.has_layout)
      api::refuse_argument("the option 'alignment' needs the option 'arena' or 'layout'");
    uint64_t bytes = 0;
    const auto [end, error] = std::from_chars(text->data(), text->data() + text->size(), bytes);
    if (error != std::errc() || end != text->data() + text->size()) {
      api::refuse_argument("the alignment must be a number of bytes, not " + core::in_quotes(*text));
    }
    result.alignment = core::checked_alignment(bytes);
  }
  return result;
}

}  // namespace

symshape_status symshape_report_guard(const symshape_analysis* analysis, const symshape_option* options,
                                      size_t option_count, symshape_writer writer, void* context) {
  return api::written(writer, context, [&](host::Output& out) {
    host::write_guard(*non_null(analysis, "analysis")->analysis, guard_options(options, option_count, "guard"), out);
  });
}

symshape_status symshape_guard_file(const symshape_analysis* analysis, const symshape_option* options,
                                    size_t option_count, const char* output_path) {
  return api::guarded([&] {
    const std::string prefix = host::guard_prefix_for(non_null(output_path, "output_path"));
    std::string header;
    host::Output out([&](std::string_view piece) { header += piece; });
    host::write_guard(*non_null(analysis, "analysis")->analysis, guard_options(options, option_count, prefix), out);
    out.flush();
    host::OutputFile file(output_path);
    file.write(header);
    file.commit();
  });
}
