#include "host/readers/pdmodel/matching.hpp"

#include <algorithm>
#include <charconv>
#include <limits>

#include "core/base/text.hpp"

namespace symshape::host::pdmodel {
namespace {

std::string_view text_in(const core::Attribute& attribute) { return {attribute.texts->data, attribute.texts->size}; }

core::Attribute text_attribute(std::string_view lasting, core::Arena& arena) {
  core::Attribute attribute = attribute_of(SYMSHAPE_ATTRIBUTE_TEXT);
  attribute.texts = arena.make(symshape_text{lasting.data(), lasting.size()});
  return attribute;
}

core::Attribute reals_attribute(int32_t kind, const std::vector<double>& numbers, core::Arena& arena) {
  core::Attribute attribute = attribute_of(kind, numbers.size());
  attribute.reals = arena.copy(numbers).data();
  return attribute;
}

template <class Number>
Number number_in(std::string_view text, Number if_none) {
  Number number = if_none;
  const std::from_chars_result read = std::from_chars(text.data(), text.data() + text.size(), number);
  return read.ptr == text.data() + text.size() ? number : if_none;
}

core::Attribute literal_attribute(std::string_view literal, core::Arena& arena) {
  if (literal.starts_with('\'')) return text_attribute(literal.substr(1), arena);
  if (literal == "[]") return attribute_of(SYMSHAPE_ATTRIBUTE_INTEGERS, 0);
  core::Attribute attribute = attribute_of(SYMSHAPE_ATTRIBUTE_INTEGER);
  attribute.integers = arena.make(number_in<int64_t>(literal, 0));
  return attribute;
}

bool is_blank(const core::Attribute& attribute) {
  return attribute.count == 0 || (attribute.kind == SYMSHAPE_ATTRIBUTE_TEXT && text_in(attribute).empty());
}

bool equals_literal(const core::Attribute& attribute, std::string_view literal) {
  if (literal == "[]") return attribute.count == 0;
  if (literal.starts_with('\''))
    return attribute.kind == SYMSHAPE_ATTRIBUTE_TEXT && text_in(attribute) == literal.substr(1);
  return attribute.kind == SYMSHAPE_ATTRIBUTE_INTEGER && *attribute.integers == number_in<int64_t>(literal, 0);
}

// Of one op to one recipe.
class Match {
 public:
  Match(const OpDesc& op, const Recipe& recipe, Variables& variables, core::Arena& scratch)
      : op_(op), recipe_(recipe), variables_(variables), scratch_(scratch) {}

  std::optional<std::string> misfit() {
    for (const AttrDesc& attribute : op_.attributes) {
      if (!accounts_for(attribute)) return "the attribute " + core::in_quotes(attribute.name);
    }
    for (const Slot& slot : op_.inputs) {
      const auto takes = [&](const std::vector<Source>& sources) { return fits_any(slot, sources); };
      if (!is_idle(slot) && std::none_of(recipe_.operands.begin(), recipe_.operands.end(), takes)) {
        return "the input " + core::in_quotes(slot.name);
      }
    }
    for (const Slot& slot : op_.outputs) {
      if (!is_idle(slot) && !fits_any(slot, recipe_.results)) return "the output " + core::in_quotes(slot.name);
    }
    for (const Recipe* guarded : {&recipe_, &common_}) {
      for (const Guard& guard : guarded->guards) {
        if (!holds(guard)) return "the attribute " + core::in_quotes(guard.attribute);
      }
    }
    return misfit_of_arguments();
  }

 private:
  [[nodiscard]] bool accounts_for(const AttrDesc& attribute) const {
    return common_.known.contains(attribute.name) || recipe_.knows_attribute(attribute.name) ||
           common_.ignores(attribute.name);
  }

  [[nodiscard]] bool is_idle(const Slot& slot) const { return slot.variables.empty() || recipe_.ignores(slot.name); }

  bool fits_any(const Slot& slot, std::span<const Source> sources) {
    return std::any_of(sources.begin(), sources.end(), [&](const Source& source) {
      if (source.name != slot.name || source.kind >= Source::Kind::attribute) return false;
      if (source.kind == Source::Kind::each) return true;
      if (source.kind != Source::Kind::list && slot.variables.size() != 1) return false;
      return std::all_of(slot.variables.begin(), slot.variables.end(), [&](std::string_view name) {
        const VarDesc& declared = variables_[name].declared;
        return declared.kind == (source.kind == Source::Kind::array ? VarDesc::Kind::array : VarDesc::Kind::tensor) &&
               !(recipe_.refuses_lod && declared.has_lod);
      });
    });
  }

  bool holds(const Guard& guard) {
    const AttrDesc* attribute = op_.attribute(guard.attribute);
    if (attribute == nullptr) return guard.must_equal;
    return equals_literal(parse_attribute(*attribute, scratch_).value, guard.literal) == guard.must_equal;
  }

  // An operand that an attribute can give must be given, and an attribute that is passed on must be a constant.
  std::optional<std::string> misfit_of_arguments() {
    for (const std::vector<Source>& sources : recipe_.operands) {
      const auto is_given = [&](const Source& source) {
        return source.kind == Source::Kind::attribute ? op_.attribute(source.name) != nullptr
                                                      : !variables_of(op_, source).empty();
      };
      if (sources.back().kind == Source::Kind::attribute && std::none_of(sources.begin(), sources.end(), is_given)) {
        return "the lack of " + core::in_quotes(sources.back().name);
      }
    }
    for (const PassedAttribute& passed : recipe_.attributes) {
      for (const Source& source : passed.sources) {
        const AttrDesc* given = op_.attribute(source.name);
        if (given != nullptr && names_variables_or_blocks(*given))
          return "the attribute " + core::in_quotes(source.name);
      }
    }
    return std::nullopt;
  }

  const OpDesc& op_;
  const Recipe& recipe_;
  const Recipe& common_ = Recipes::common();
  Variables& variables_;
  core::Arena& scratch_;
};

}  // namespace

std::optional<std::string> find_misfit(const OpDesc& op, const Recipe& recipe, Variables& variables,
                                       core::Arena& scratch) {
  scratch.rewind({});
  return Match(op, recipe, variables, scratch).misfit();
}

std::span<const std::string_view> variables_of(const OpDesc& op, const Source& source) {
  if (source.kind >= Source::Kind::attribute) return {};
  const std::span<const std::string_view> inputs = variables_in(op.inputs, source.name);
  return inputs.empty() && source.kind == Source::Kind::array ? variables_in(op.outputs, source.name) : inputs;
}

std::optional<AttrValue> first_given(const OpDesc& op, std::span<const Source> sources, core::Arena& arena) {
  std::optional<AttrValue> blank;
  for (const Source& source : sources) {
    if (source.kind == Source::Kind::literal) return blank ? blank : AttrValue{literal_attribute(source.name, arena)};
    const AttrDesc* attribute = source.kind == Source::Kind::attribute ? op.attribute(source.name) : nullptr;
    if (attribute == nullptr) continue;
    AttrValue given = parse_attribute(*attribute, arena);
    // A number as text, which keeps more digits than the float32 beside it.
    if (source.name == "str_value" && given.value.kind == SYMSHAPE_ATTRIBUTE_TEXT) {
      if (is_blank(given.value)) continue;
      const double number = number_in(text_in(given.value), std::numeric_limits<double>::quiet_NaN());
      given.value = reals_attribute(SYMSHAPE_ATTRIBUTE_REAL, {number}, arena);
    }
    if (!is_blank(given.value)) return given;
    blank = given;
  }
  return blank;
}

std::vector<core::Attribute> passed_attributes(const OpDesc& op, const Recipe& recipe, core::Arena& arena) {
  constexpr size_t kMostSpatialAxes = 3;
  std::vector<core::Attribute> attributes;
  attributes.reserve(recipe.attributes.size());
  for (const PassedAttribute& passed : recipe.attributes) {
    const std::optional<AttrValue> given = first_given(op, passed.sources, arena);
    if (!given) continue;
    core::Attribute value = given->value;
    if (passed.name.ends_with("dtype") && value.kind == SYMSHAPE_ATTRIBUTE_INTEGER) {
      if (*value.integers < 0) continue;
      value = text_attribute(symshape_dtype_describe(dtype_numbered(*value.integers)).name, arena);
    } else if (passed.treatment == PassedAttribute::Treatment::per_axis && value.kind == SYMSHAPE_ATTRIBUTE_REAL) {
      const std::vector<double> repeated(*value.reals > 0 ? kMostSpatialAxes : 0, *value.reals);
      value = reals_attribute(SYMSHAPE_ATTRIBUTE_REALS, repeated, arena);
    } else if (passed.treatment == PassedAttribute::Treatment::aligns && equals_literal(value, "-1")) {
      continue;
    }
    value.name = passed.name;
    attributes.push_back(value);
  }
  return attributes;
}

}  // namespace symshape::host::pdmodel
