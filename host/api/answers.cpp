// The C API's answers: reports as records.
#include "host/api/boundary.hpp"
#include "host/api/questions.hpp"

using namespace symshape;
using api::non_null;
using api::OptionList;

struct symshape_answer {
  api::Report report;
  core::Arena arena{};
  symshape_answer_info info{};
};

namespace {

class EntryRecorder {
 public:
  explicit EntryRecorder(core::Arena& arena) : arena_(arena) {}

  const symshape_entry_info* record(const host::Document& document) {
    std::vector<const symshape_entry_info*> sections;
    for (const host::Document::Section& section : document.sections()) sections.push_back(record(section));
    return container(SYMSHAPE_ENTRY_MAP, nullptr, sections);
  }

 private:
  const char* keep(std::string_view text) { return api::c_string_in(arena_, text); }

  const symshape_entry_info* container(int32_t kind, const char* key,
                                       const std::vector<const symshape_entry_info*>& items) {
    return arena_.make(symshape_entry_info{kind, key, 0, nullptr, items.size(), arena_.copy(items).data()});
  }

  const symshape_entry_info* record(const host::Document::Section& section) {
    using Form = host::Document::Form;
    if (section.form == Form::field) return record(keep(section.key), section.members[0].value);
    const bool is_map = section.form == Form::map;
    std::vector<const symshape_entry_info*> items;
    items.reserve(section.members.size());
    for (const auto& [name, value] : section.members) items.push_back(record(is_map ? keep(name) : nullptr, value));
    return container(is_map ? SYMSHAPE_ENTRY_MAP : SYMSHAPE_ENTRY_LIST, keep(section.key), items);
  }

  const symshape_entry_info* record(const char* key, const host::Entry& entry) {
    if (entry.is_structured()) {
      std::vector<const symshape_entry_info*> items;
      for (auto item = entry.begin(); item != entry.end(); ++item) {
        items.push_back(record(entry.is_object() ? keep(item.key()) : nullptr, *item));
      }
      return container(entry.is_object() ? SYMSHAPE_ENTRY_MAP : SYMSHAPE_ENTRY_LIST, key, items);
    }
    const auto leaf = [&](int32_t kind, int64_t integer, const char* text) {
      return arena_.make(symshape_entry_info{kind, key, integer, text, 0, nullptr});
    };
    if (entry.is_null()) return leaf(SYMSHAPE_ENTRY_NULL, 0, nullptr);
    if (entry.is_boolean()) return leaf(SYMSHAPE_ENTRY_BOOL, entry.get<bool>() ? 1 : 0, nullptr);
    if (entry.is_number_integer()) return leaf(SYMSHAPE_ENTRY_INTEGER, entry.get<int64_t>(), nullptr);
    return leaf(SYMSHAPE_ENTRY_TEXT, 0, keep(entry.get_ref<const std::string&>()));
  }

  core::Arena& arena_;
};

template <class Ask>
symshape_status make_answer(symshape_answer** answer, Ask ask) {
  return api::guarded([&] {
    non_null(answer, "answer");
    std::unique_ptr<symshape_answer> made(new symshape_answer{ask()});
    made->info = {made->report.verdict, EntryRecorder(made->arena).record(made->report.document()), made->report.cause};
    *answer = made.release();
  });
}

}  // namespace

symshape_status symshape_ask_check(const symshape_analysis* analysis, const symshape_setting* settings,
                                   size_t setting_count, symshape_answer** answer) {
  return make_answer(answer, [&] {
    return api::ask_check(
        analysis, OptionList(api::array(settings, setting_count, "settings"), {"input", "value", "dim", "assume"}));
  });
}

symshape_status symshape_ask_explain(const symshape_analysis* analysis, const char* value, symshape_answer** answer) {
  return make_answer(answer, [&] { return api::ask_explain(analysis, value); });
}

symshape_status symshape_ask_ranges(const symshape_analysis* analysis, const symshape_setting* settings,
                                    size_t setting_count, symshape_answer** answer) {
  return make_answer(answer, [&] {
    return api::ask_ranges(
        analysis, OptionList(api::array(settings, setting_count, "settings"), {"budget", "trtexec", "opt", "all"}));
  });
}

symshape_status symshape_ask_cost(const symshape_analysis* analysis, const symshape_setting* settings,
                                  size_t setting_count, symshape_answer** answer) {
  return make_answer(answer, [&] {
    return api::ask_cost(analysis, OptionList(api::array(settings, setting_count, "settings"), {"input", "value"}));
  });
}

symshape_status symshape_ask_diff(const symshape_analysis* old_model, const symshape_analysis* new_model,
                                  const symshape_setting* settings, size_t setting_count, symshape_answer** answer) {
  return make_answer(answer, [&] {
    return api::ask_diff(old_model, new_model,
                         OptionList(api::array(settings, setting_count, "settings"), {"old-name", "new-name"}));
  });
}

void symshape_answer_free(symshape_answer* answer) { delete answer; }

symshape_status symshape_answer_describe(const symshape_answer* answer, const symshape_answer_info** info) {
  return api::guarded([&] { *non_null(info, "info") = &non_null(answer, "answer")->info; });
}

symshape_status symshape_report_answer(const symshape_answer* answer, const symshape_option* options,
                                       size_t option_count, symshape_writer writer, void* context) {
  return api::written(writer, context, [&](host::Output& out) {
    non_null(answer, "answer")->report.write(OptionList(options, option_count, {"format"}), out);
  });
}
