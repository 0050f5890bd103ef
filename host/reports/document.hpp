// A report as data. The command writes it as JSON, and the C API hands it over as records.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "host/reports/json_writer.hpp"

namespace symshape::host {

class Document {
 public:
  enum class Form : uint8_t { field, list, map };
  struct Member {
    std::string name;  // in a map; any bytes
    Entry value;
  };
  // A field has one member.
  struct Section {
    std::string key;
    Form form;
    std::vector<Member> members{};
  };

  void field(std::string_view key, Entry value);
  void sentences(std::string_view key, const std::vector<std::string>& texts);
  // Items go into the latest list, and members into the latest map.
  void begin_list(std::string_view key) { sections_.push_back({std::string(key), Form::list}); }
  void begin_map(std::string_view key) { sections_.push_back({std::string(key), Form::map}); }
  void item(Entry value) { member("", std::move(value)); }
  void member(std::string_view name, Entry value) {
    sections_.back().members.push_back({std::string(name), std::move(value)});
  }

  [[nodiscard]] const std::vector<Section>& sections() const { return sections_; }
  void write_json(Output& out) const;

 private:
  std::vector<Section> sections_;
};

}  // namespace symshape::host
