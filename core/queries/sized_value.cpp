#include "core/queries/sized_value.hpp"

#include <algorithm>

namespace symshape::core {
namespace {

void add_sizes(Evaluator& evaluator, const Value& value) {
  for (const Expr dim : value.dims) evaluator.add(dim);
  if (value.kind != Value::Kind::list) return;
  for (const Value* item : value.items) add_sizes(evaluator, *item);
}

SizedValue read_sizes(Evaluator& evaluator, const Value& value) {
  SizedValue sized{&value};
  for (const Expr dim : value.dims) {
    Interval size = evaluator[evaluator.add(dim)];
    if (size.lower < 0 && size.upper >= 0) size.lower = 0;
    sized.dims.push_back(size);
  }
  if (value.kind != Value::Kind::list) return sized;
  for (const Value* item : value.items) sized.items.push_back(read_sizes(evaluator, *item));
  return sized;
}

}  // namespace

std::vector<SizedValue> sized_values(const Analysis& analysis, std::span<const Value* const> values, const Box& box) {
  Evaluator evaluator(analysis, analysis.algebra);
  for (const Value* value : values) add_sizes(evaluator, *value);
  evaluator.run(box);
  std::vector<SizedValue> sized;
  sized.reserve(values.size());
  for (const Value* value : values) sized.push_back(read_sizes(evaluator, *value));
  return sized;
}

std::string range_text(Interval range) {
  if (range.empty()) return "?";
  if (is_exact(range)) return std::to_string(range.lower);
  return (range.has_lower() ? std::to_string(range.lower) : "") + ".." +
         (range.has_upper() ? std::to_string(range.upper) : "");
}

std::string shape_text(const SizedValue& sized) {
  constexpr size_t kMostItems = 8;
  std::string text;
  if (sized.value->kind == Value::Kind::list) {
    for (size_t i = 0; i < std::min(sized.items.size(), kMostItems); ++i) {
      text += (i == 0 ? "" : ", ") + shape_text(sized.items[i]);
    }
    return '(' + text + (sized.items.size() > kMostItems ? ", ...)" : ")");
  }
  if (sized.value->kind == Value::Kind::pattern_list) return "(...)";
  if (!sized.value->has_rank) return "[...]";
  for (const Interval size : sized.dims) text += (text.empty() ? "" : ", ") + range_text(size);
  return '[' + text + ']';
}

std::string type_text(const SizedValue& sized) {
  const bool is_tensor = sized.value->kind == Value::Kind::tensor;
  return (is_tensor ? symshape_dtype_describe(sized.value->dtype).name : "") + shape_text(sized);
}

}  // namespace symshape::core
