#include "host/reports/document.hpp"

namespace symshape::host {

void Document::field(std::string_view key, Entry value) {
  sections_.push_back({std::string(key), Form::field});
  item(std::move(value));
}

void Document::sentences(std::string_view key, const std::vector<std::string>& texts) {
  begin_list(key);
  for (const std::string& text : texts) item(as_unicode(text));
}

void Document::write_json(Output& out) const {
  Sections json(out);
  for (const Section& section : sections_) {
    if (section.form == Form::field) {
      json.field(section.key, section.members[0].value);
      continue;
    }
    json.begin(section.key, section.form == Form::list ? "[]" : "{}");
    for (const auto& [name, value] : section.members) {
      (section.form == Form::list ? json.item() : json.member(name)) << compact(value);
    }
  }
  json.finish();
}

}  // namespace symshape::host
