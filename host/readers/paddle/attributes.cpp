#include "host/readers/paddle/attributes.hpp"

#include <limits>
#include <utility>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace symshape::host::pir {
namespace {

enum class Encoding { integer, real, complex, text, array, integers, scalar, type, place, other };

constexpr std::pair<std::string_view, Encoding> kEncodings[] = {
    {"0.a_bool", Encoding::integer},      {"0.a_str", Encoding::text},      {"0.a_i32", Encoding::integer},
    {"0.a_i64", Encoding::integer},       {"0.a_array", Encoding::array},   {"1.a_dtype", Encoding::text},
    {"1.a_place", Encoding::place},       {"0.a_f32", Encoding::real},      {"0.a_f64", Encoding::real},
    {"1.a_intarray", Encoding::integers}, {"0.a_index", Encoding::integer}, {"1.a_scalar", Encoding::scalar},
    {"1.a_layout", Encoding::text},       {"0.a_type", Encoding::type},     {"0.a_tensorname", Encoding::text},
    {"0.a_c64", Encoding::complex},       {"0.a_c128", Encoding::complex},
};

constexpr double kNotANumber = std::numeric_limits<double>::quiet_NaN();

// Stands for what no rule can read. Left out, it would make a rule take its default.
constexpr core::DeclaredType kUnreadable{};

// A scalar is [dtype, number], or [dtype, real part, imaginary part].
Encoding encoding_of(const Json& attribute) {
  const std::string_view tag = attribute[Key::tag].text();
  for (const auto& [known, encoding] : kEncodings) {
    if (known != tag) continue;
    if (encoding != Encoding::scalar) return encoding;
    const Json& parts = attribute[Key::data];
    if (parts.size() > 2) return Encoding::complex;
    return parts.item(1).kind() == Json::Kind::integer ? Encoding::integer : Encoding::real;
  }
  return Encoding::other;
}

const Json& number_in(const Json& attribute) {
  const Json& data = attribute[Key::data];
  return attribute[Key::tag].text() == "1.a_scalar" ? data.item(1) : data;
}

// Of any attribute that holds one number. A complex one is no real number.
double real_in(const Json& attribute, Encoding encoding) {
  if (encoding == Encoding::complex) return kNotANumber;
  if (const Json* special = attribute.find(Key::special_data)) {
    if (special->text() == "INF") return std::numeric_limits<double>::infinity();
    if (special->text() == "-INF") return -std::numeric_limits<double>::infinity();
    if (special->text() != "NaN") malformed(core::in_quotes(special->text()) + " is not a number");
    return kNotANumber;
  }
  const Json& number = number_in(attribute);
  // Before "VD", Paddle wrote null for all that is not finite.
  return number.kind() == Json::Kind::null ? kNotANumber : number.real();
}

bool is_number(Encoding encoding) { return encoding <= Encoding::complex; }

template <class T, class Convert>
const T* convert_items(core::Arena& arena, const Json& items, const Convert& convert) {
  const std::span<T> converted = arena.allocate<T>(items.size());
  size_t index = 0;
  for (const Json& item : items) converted[index++] = convert(item);
  return converted.data();
}

}  // namespace

void AttributeReader::read(const Json& op, core::Node& node) {
  const Json* entries = op.find(Key::attributes);
  if (entries == nullptr) return;
  attributes_.clear();
  for (const Json& entry : *entries) {
    const std::string_view name = entry[Key::name].text();
    try {
      const Json& json = entry[Key::attribute];
      if (name == "struct_name") {
        node.scope = read_scope(json[Key::data].text());
        continue;
      }
      core::Attribute attribute;
      read_value(json, attribute);
      if (attribute.kind == SYMSHAPE_ATTRIBUTE_ABSENT) continue;
      attribute.name = arena_.copy(name);
      attributes_.push_back(attribute);
    } catch (const core::Error& error) {
      throw core::Error(error.fault(), "attribute " + core::in_quotes(name) + ": " + error.what());
    }
  }
  node.attributes = arena_.copy(attributes_);
}

void AttributeReader::read_value(const Json& json, core::Attribute& attribute) {
  attribute.count = 1;
  switch (const Encoding encoding = encoding_of(json)) {
    case Encoding::integer:
      attribute.kind = SYMSHAPE_ATTRIBUTE_INTEGER;
      attribute.integers = arena_.make(number_in(json).integer());
      break;
    case Encoding::real:
    case Encoding::complex:
      attribute.kind = SYMSHAPE_ATTRIBUTE_REAL;
      attribute.reals = arena_.make(real_in(json, encoding));
      break;
    case Encoding::text:
      attribute.kind = SYMSHAPE_ATTRIBUTE_TEXT;
      attribute.texts = arena_.make(copy_text(json));
      break;
    case Encoding::integers:
      attribute.kind = SYMSHAPE_ATTRIBUTE_INTEGERS;
      attribute.count = static_cast<uint32_t>(json[Key::data].size());
      attribute.integers = convert_items<int64_t>(arena_, json[Key::data], std::mem_fn(&Json::integer));
      break;
    case Encoding::array: read_array(json[Key::data], attribute); break;
    case Encoding::place:  // the device has no bearing on shapes
      break;
    default:
      attribute.kind = SYMSHAPE_ATTRIBUTE_VALUE;
      attribute.value = encoding == Encoding::type ? types_.read(json[Key::data]) : &kUnreadable;
  }
}

void AttributeReader::read_array(const Json& items, core::Attribute& attribute) {
  bool all_integers = true, all_numbers = true, all_texts = true;
  for (const Json& item : items) {
    const Encoding encoding = encoding_of(item);
    all_integers &= encoding == Encoding::integer;
    all_numbers &= is_number(encoding);
    all_texts &= encoding == Encoding::text;
  }
  attribute.count = static_cast<uint32_t>(items.size());
  if (all_integers) {
    attribute.kind = SYMSHAPE_ATTRIBUTE_INTEGERS;
    attribute.integers =
        convert_items<int64_t>(arena_, items, [](const Json& item) { return number_in(item).integer(); });
  } else if (all_numbers) {
    attribute.kind = SYMSHAPE_ATTRIBUTE_REALS;
    attribute.reals =
        convert_items<double>(arena_, items, [](const Json& item) { return real_in(item, encoding_of(item)); });
  } else if (all_texts) {
    attribute.kind = SYMSHAPE_ATTRIBUTE_TEXTS;
    attribute.texts = convert_items<symshape_text>(arena_, items, [this](const Json& item) { return copy_text(item); });
  } else {
    attribute.kind = SYMSHAPE_ATTRIBUTE_VALUE;
    attribute.count = 1;
    attribute.value = &kUnreadable;
  }
}

// "/Net/Conv2D/" becomes "Net/Conv2D". Neighbouring ops often come from one layer, and share the text.
std::string_view AttributeReader::read_scope(std::string_view path) {
  if (path.starts_with('/')) path.remove_prefix(1);
  if (path.ends_with('/')) path.remove_suffix(1);
  if (path != last_scope_) last_scope_ = arena_.copy(path);
  return last_scope_;
}

symshape_text AttributeReader::copy_text(const Json& json) {
  const std::string_view text = arena_.copy(json[Key::data].text());
  return {text.data(), text.size()};
}

}  // namespace symshape::host::pir
