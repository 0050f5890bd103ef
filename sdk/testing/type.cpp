#include "type.hpp"

#include <stdexcept>

namespace symshape::testing {
namespace {

size_t find_outside_brackets(std::string_view text, std::string_view wanted) {
  int depth = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (depth == 0 && text.substr(i).starts_with(wanted)) return i;
    if (text[i] == '(' || text[i] == '[' || text[i] == '{') ++depth;
    if (text[i] == ')' || text[i] == ']' || text[i] == '}') --depth;
  }
  return std::string_view::npos;
}

template <class Parse>
auto parse_bracketed(std::string_view text, std::string_view brackets, Parse parse) {
  text = trimmed(text);
  if (text.size() < 2 || text.front() != brackets[0] || text.back() != brackets[1]) {
    throw std::invalid_argument("expected a list in " + std::string(brackets) + ", not '" + std::string(text) + "'");
  }
  std::vector<decltype(parse(text))> items;
  for (text = trimmed(text.substr(1, text.size() - 2)); !text.empty();) {
    const size_t comma = std::min(find_outside_brackets(text, ","), text.size());
    items.push_back(parse(text.substr(0, comma)));
    text = trimmed(text.substr(std::min(comma + 1, text.size())));
  }
  return items;
}

symshape_dtype parse_dtype(std::string_view name) {
  const symshape_dtype dtype = symshape_dtype_named(name.data(), name.size());
  if (dtype == SYMSHAPE_DTYPE_UNKNOWN && name != "unknown") {
    throw std::invalid_argument("there is no dtype '" + std::string(name) + "'");
  }
  return dtype;
}

std::vector<Formula> parse_extremes(std::string_view text) {
  const size_t to = find_outside_brackets(text, " to ");
  if (to == std::string_view::npos) throw std::invalid_argument("expected 'to' in 'from " + std::string(text) + "'");
  return {parse_formula(text.substr(0, to)), parse_formula(text.substr(to + 4))};
}

Type parse_tensor(std::string_view text) {
  const size_t from = find_outside_brackets(text, " from ");
  std::vector<Formula> extremes;
  if (from != std::string_view::npos) extremes = parse_extremes(text.substr(from + 6));
  text = text.substr(0, from);
  const size_t equals = find_outside_brackets(text, "=");
  const size_t bracket = text.substr(0, equals).find('[');
  if (bracket == std::string_view::npos) throw std::invalid_argument("'" + std::string(text) + "' is not a type");
  const std::string_view shape = trimmed(text.substr(0, equals).substr(bracket));
  Type type{Type::Kind::tensor, parse_dtype(text.substr(0, bracket)), shape != "[...]"};
  if (type.has_rank) type.dims = parse_bracketed(shape, "[]", parse_formula);
  if (equals != std::string_view::npos) type.elements = parse_bracketed(text.substr(equals + 1), "{}", parse_formula);
  type.extremes = std::move(extremes);
  return type;
}

std::vector<Formula> parse_each(const char* const* texts, int64_t count) {
  std::vector<Formula> formulas;
  for (int64_t i = 0; i < count; ++i) formulas.push_back(parse_formula(texts[i] == nullptr ? "?" : texts[i]));
  return formulas;
}

template <class Item>
std::string comma_separated(const std::vector<Item>& items) {
  std::string text;
  for (const Item& item : items) text += (text.empty() ? "" : ", ") + to_text(item);
  return text;
}

Type parse_nested(std::string_view text, int nesting) {
  constexpr int kMaxNesting = 100;  // past the engine's, so that a test can cross that one
  if (nesting > kMaxNesting) throw std::invalid_argument("expected less nesting of lists");
  const auto parse_item = [&](std::string_view item) { return parse_nested(item, nesting + 1); };
  text = trimmed(text);
  if (text == "_") return {Type::Kind::anything};
  if (text == "none") return {Type::Kind::none};
  if (text == "unknown") return {Type::Kind::unknown};
  if (const size_t times = find_outside_brackets(text, " x "); times != std::string_view::npos) {
    return {.kind = Type::Kind::pattern_list,
            .dims = {parse_formula(text.substr(0, times))},
            .items = {parse_item(text.substr(times + 3))}};
  }
  if (text.starts_with('(')) return {.kind = Type::Kind::list, .items = parse_bracketed(text, "()", parse_item)};
  return parse_tensor(text);
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  const size_t first = text.find_first_not_of(' ');
  return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(' ') + 1 - first);
}

Type parse_type(std::string_view text) { return parse_nested(text, 0); }

Type from_record(const symshape_type_info& record) {
  if (record.kind == SYMSHAPE_VALUE_TENSOR) {
    return {Type::Kind::tensor, record.dtype, record.rank >= 0, parse_each(record.dims, record.rank),
            parse_each(record.elements, record.count)};
  }
  if (record.kind != SYMSHAPE_VALUE_LIST) {
    return {record.kind == SYMSHAPE_VALUE_ABSENT ? Type::Kind::none : Type::Kind::unknown};
  }
  if (record.count < 0) {
    return {.kind = Type::Kind::pattern_list,
            .dims = {parse_formula(record.length)},
            .items = {from_record(*record.items[0])}};
  }
  Type list{Type::Kind::list};
  for (int64_t i = 0; i < record.count; ++i) list.items.push_back(from_record(*record.items[i]));
  return list;
}

std::string to_text(const Type& type) {
  switch (type.kind) {
    case Type::Kind::anything: return "_";
    case Type::Kind::none: return "none";
    case Type::Kind::unknown: return "unknown";
    case Type::Kind::list: return "(" + comma_separated(type.items) + ")";
    case Type::Kind::pattern_list: return to_text(type.dims[0]) + " x " + to_text(type.items[0]);
    case Type::Kind::tensor: break;
  }
  return symshape_dtype_describe(type.dtype).name + ("[" + (type.has_rank ? comma_separated(type.dims) : "...") + "]") +
         (type.elements.empty() ? "" : " = {" + comma_separated(type.elements) + "}") +
         (type.extremes.empty() ? "" : " from " + to_text(type.extremes[0]) + " to " + to_text(type.extremes[1]));
}

void for_each_formula(Type& type, const std::function<void(Formula&)>& visit) {
  for (Formula& dim : type.dims) visit(dim);
  for (Formula& element : type.elements) visit(element);
  for (Formula& extreme : type.extremes) visit(extreme);
  for (Type& item : type.items) for_each_formula(item, visit);
}

}  // namespace symshape::testing
