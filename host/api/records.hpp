// The records that the C API's queries give. Each is made when it is first asked for, and then kept.
#pragma once

#include <mutex>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/algebra/printer.hpp"
#include "core/infer/analysis.hpp"
#include "host/reports/findings.hpp"
#include "symshape/symshape.h"

namespace symshape::api {

// Hold the mutex for every call. They throw core::Error for a bad index or name.
class Records {
 public:
  Records(const core::Analysis& analysis) : analysis_(analysis), print_(analysis.algebra, analysis.symbol_names) {}

  std::mutex mutex;

  const symshape_analysis_info* info();
  const symshape_value_info* input(size_t index);
  const symshape_value_info* output(size_t index);
  const symshape_value_info* value(size_t index);
  core::ValueId value_id(std::string_view name);
  const symshape_value_info* find_value(std::string_view name);
  const symshape_symbol_info* symbol(size_t index);
  const symshape_condition_info* condition(size_t index);
  const symshape_note_info* note(size_t index);
  const symshape_condition_info* works();

 private:
  const char* keep(std::string_view text);
  const char* element_text(const core::Element& element);
  const symshape_type_info* type(const core::Value& value);
  const symshape_value_info* value_record(const void* key, std::string_view name, const core::Value& value,
                                          bool assumed);
  const symshape_value_info* value_record(core::ValueId id);
  symshape_condition_info condition_record(const host::ConditionText& text, bool on_data);

  const core::Analysis& analysis_;
  core::Printer print_;
  core::Arena arena_;

  // info() fills these.
  const symshape_analysis_info* info_ = nullptr;
  std::span<const core::ValueId> named_values_;
  std::span<const symshape_condition_info> conditions_;
  std::span<const symshape_note_info> notes_;

  std::optional<const symshape_condition_info*> works_;
  std::unordered_map<const core::Value*, const symshape_type_info*> types_;
  std::unordered_map<const void*, const symshape_value_info*> values_;  // by the graph's Port or ValueSlot
  std::unordered_map<size_t, const symshape_symbol_info*> symbols_;
  std::unordered_map<std::string_view, core::ValueId> ids_;
};

}  // namespace symshape::api
