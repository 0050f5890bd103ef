#include "host/readers/pdmodel/translator.hpp"

#include <algorithm>

#include "core/base/text.hpp"
#include "host/readers/pdmodel/matching.hpp"

namespace symshape::host::pdmodel {
namespace {

// Paddle sorts slots by name, which loses the order in which a custom op declares them. A rule may need to know.
core::Attribute slot_names(std::string_view attribute_name, std::span<const Slot> slots, core::Arena& arena) {
  std::vector<symshape_text> names;
  for (const Slot& slot : slots) names.push_back({arena.copy(slot.name).data(), slot.name.size()});
  core::Attribute attribute =
      attribute_of(names.empty() ? SYMSHAPE_ATTRIBUTE_INTEGERS : SYMSHAPE_ATTRIBUTE_TEXTS, names.size());
  attribute.name = attribute_name;
  if (!names.empty()) attribute.texts = arena.copy(names).data();
  return attribute;
}

// Of a variable that is no input or weight. Paddle also writes no sizes, or 0, where it did not infer them.
const core::DeclaredType* doubtful_type(core::DeclaredType type, core::Arena& arena) {
  std::vector<core::DeclaredDim> dims(type.dims.begin(), type.dims.end());
  for (core::DeclaredDim& dim : dims) dim.size = dim.size == 0 ? -1 : dim.size;
  type.dims = arena.copy(dims);
  type.has_rank = !dims.empty();
  return arena.make(type);
}

}  // namespace

void Translator::translate(const Site& site) {
  std::optional<std::string> misfit;
  for (const Recipe& recipe : recipes_.of(site.op.type)) {
    if (recipe.before_version != 0 && (version_ <= 0 || version_ >= recipe.before_version)) continue;
    misfit = find_misfit(site.op, recipe, variables_, scratch_);
    if (!misfit) return follow(site, recipe);
  }
  if (misfit && warned_of_.insert(site.op.type).second) {
    graph_.warnings.push_back(core::printable(site.op.type) + " #" + std::to_string(site.number) +
                              " is read as a custom op, since symshape does not know what " + *misfit + " does to it");
  }
  add_custom_op(site);
}

void Translator::follow(const Site& site, const Recipe& recipe) {
  Values operands;
  operands.reserve(recipe.operands.size());
  for (const std::vector<Source>& sources : recipe.operands) add_operand(site, sources, operands);
  std::vector<core::Attribute> attributes = passed_attributes(site.op, recipe, graph_.arena);
  if (!attributes.empty() && recipe.attributes[0].treatment == PassedAttribute::Treatment::aligns) {
    const Values aligned{graph_.add_value({}), graph_.add_value({})};
    emitter_.add(site, "pd_legacy.align", operands, aligned, attributes);
    operands = aligned;
    attributes.clear();
  }
  // What such an output holds is not known, but a weight keeps its shape.
  for (const Slot& slot : site.op.outputs) {
    if (!recipe.ignores(slot.name)) continue;
    for (const std::string_view name : slot.variables) {
      if (Variable& variable = variables_[name]; !variable.declared.is_persistable) variable.value = core::kNoValue;
    }
  }
  add_with_results(site, recipe, operands, attributes);
}

void Translator::add_operand(const Site& site, std::span<const Source> sources, Values& operands) {
  for (const Source& source : sources) {
    const std::span<const std::string_view> names = variables_of(site.op, source);
    if (names.empty()) continue;
    if (source.kind == Source::Kind::list) return operands.push_back(emitter_.read_list(site, names));
    for (const std::string_view name : names) operands.push_back(emitter_.read(site, name));
    return;
  }
  const std::optional<AttrValue> given = first_given(site.op, sources, graph_.arena);
  if (!given) return operands.push_back(core::kNoValue);
  if (given->refers != AttrValue::Refers::to_variables) return operands.push_back(emitter_.constant(given->value));
  std::vector<std::string_view> names;
  for (const symshape_text& name : std::span(given->value.texts, given->value.count))
    names.emplace_back(name.data, name.size);
  operands.push_back(given->value.kind == SYMSHAPE_ATTRIBUTE_TEXT ? emitter_.read(site, names[0])
                                                                  : emitter_.read_list(site, names));
}

void Translator::add_with_results(const Site& site, const Recipe& recipe, const Values& operands,
                                  std::span<const core::Attribute> attributes) {
  struct Step {
    std::string_view rule;
    core::ValueId operand;
    Values results;
  };
  std::vector<Step> unpacking, widening;
  Values results;
  for (const Source& source : recipe.results) {
    Values values;
    for (const std::string_view name : variables_in(site.op.outputs, source.name)) {
      Variable& variable = variables_[name];
      values.push_back(variables_.assign(variable));
      if (!source.may_be_scalar || !may_lack_scalars(variable)) continue;
      widening.push_back({"pd_legacy.at_least_vector", graph_.add_value({}), {values.back()}});
      values.back() = widening.back().operand;
    }
    if (values.empty()) {
      results.push_back(core::kNoValue);
    } else if (source.kind == Source::Kind::list) {
      results.push_back(graph_.add_value({}));
      unpacking.push_back({"builtin.split", results.back(), std::move(values)});
    } else {
      results.insert(results.end(), values.begin(), values.end());
    }
  }
  emitter_.add(site, recipe.rule, operands, results, attributes);
  for (const std::vector<Step>* steps : {&unpacking, &widening}) {
    for (const Step& step : *steps) emitter_.add(site, step.rule, {step.operand}, step.results);
  }
}

// Paddle had no scalars before 2.5, and in 2.5 some ops still gave [1]. There, and where the file names no release,
// the declared shape tells which it is.
bool Translator::may_lack_scalars(Variable& result) {
  constexpr int64_t kFirstScalars = 2'005'000, kAllScalars = 2'006'000;
  if (version_ >= kAllScalars) return false;
  if (version_ > 0 && version_ < kFirstScalars) return true;
  return variables_.type_of(result).dims.size() == 1;
}

// As in PIR, it has an operand and a result for each slot, and a slot of several tensors is a list.
void Translator::add_custom_op(const Site& site) {
  const auto is_list = [](const Slot& slot) {
    return slot.variables.size() > 1 || slot.name.find("@VECTOR") != std::string_view::npos;
  };
  core::Arena& arena = graph_.arena;
  Values operands, results;
  for (const Slot& slot : site.op.inputs) {
    operands.push_back(slot.variables.empty() ? core::kNoValue
                       : is_list(slot)        ? emitter_.read_list(site, {slot.variables.data(), slot.variables.size()})
                                              : emitter_.read(site, slot.variables[0]));
  }
  std::vector<core::Attribute> attributes;
  for (const AttrDesc& attribute : site.op.attributes) {
    if (attribute.name == "op_callstack") continue;
    attributes.push_back(parse_attribute(attribute, arena).value);
    attributes.back().name = arena.copy(attribute.name);
  }
  attributes.push_back(slot_names("input_slots", site.op.inputs, arena));
  attributes.push_back(slot_names("output_slots", site.op.outputs, arena));

  std::vector<std::pair<core::ValueId, Values>> lists;
  for (const Slot& slot : site.op.outputs) {
    Values values;
    std::vector<const core::DeclaredType*> types;
    for (const std::string_view name : slot.variables) {
      Variable& variable = variables_[name];
      types.push_back(doubtful_type(variables_.type_of(variable), arena));
      values.push_back(variables_.assign(variable, types.back()));
    }
    if (values.empty() || !is_list(slot)) {
      results.push_back(values.empty() ? core::kNoValue : values[0]);
      continue;
    }
    const core::DeclaredType list{.kind = core::DeclaredType::Kind::list, .items = arena.copy(types)};
    results.push_back(graph_.add_value({}, arena.make(list)));
    lists.emplace_back(results.back(), std::move(values));
  }
  emitter_.add(site, "custom_op." + std::string(site.op.type), operands, results, attributes);
  for (const auto& [list, items] : lists) emitter_.add(site, "builtin.split", {list}, items);
}

}  // namespace symshape::host::pdmodel
