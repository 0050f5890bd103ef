#include "host/readers/pdmodel/emitter.hpp"

#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "host/readers/protobuf.hpp"

namespace symshape::host::pdmodel {

void Emitter::add(const Site& site, std::string_view rule, const Values& operands, const Values& results,
                  std::span<const core::Attribute> attributes, std::span<const core::RegionId> regions) {
  core::Arena& arena = graph_.arena;
  graph_.add_node(site.region, {op_type(rule, site.op.type), site.number, site.scope, arena.copy(operands),
                                arena.copy(results), arena.copy(attributes), arena.copy(regions)});
}

core::ValueId Emitter::compute(const Site& site, std::string_view rule, const Values& operands) {
  const core::ValueId result = graph_.add_value({});
  add(site, rule, operands, {result});
  return result;
}

core::ValueId Emitter::read(const Site& site, std::string_view variable) {
  Variable& found = variables_[variable];
  if (const core::ValueId value = variables_.value_of(found); value != core::kNoValue) return value;
  if (!found.is_declared)
    protobuf::malformed("it reads " + core::in_quotes(variable) + ", which the file does not have");
  return compute(site, "pd_legacy.unwritten", {});
}

Values Emitter::read(const Site& site, std::span<const std::string_view> variables) {
  Values values;
  values.reserve(variables.size());
  for (const std::string_view variable : variables) values.push_back(read(site, variable));
  return values;
}

core::ValueId Emitter::read_list(const Site& site, std::span<const std::string_view> variables) {
  return compute(site, "builtin.combine", read(site, variables));
}

core::ValueId Emitter::constant(const core::Attribute& numbers) {
  core::DeclaredType type{.kind = core::DeclaredType::Kind::tensor,
                          .has_rank = true,
                          .dims = {graph_.arena.make(core::DeclaredDim{numbers.count}), 1}};
  const size_t tracked = numbers.count <= core::kMaxElements ? numbers.count : 0;
  if (numbers.kind == SYMSHAPE_ATTRIBUTE_INTEGER || numbers.kind == SYMSHAPE_ATTRIBUTE_INTEGERS) {
    type.dtype = SYMSHAPE_INT64;
    type.integers = {numbers.integers, tracked};
  } else if (numbers.kind == SYMSHAPE_ATTRIBUTE_REAL || numbers.kind == SYMSHAPE_ATTRIBUTE_REALS) {
    type.dtype = SYMSHAPE_FLOAT64;
    type.reals = {numbers.reals, tracked};
  } else {
    type = {};
  }
  graph_.constants.push_back(graph_.add_value({}, graph_.arena.make(type)));
  return graph_.constants.back();
}

core::OpTypeId Emitter::op_type(std::string_view rule, std::string_view written) {
  if (const auto found = op_types_.find({rule, written}); found != op_types_.end()) return found->second;
  const core::OpType& type = graph_.op_types.emplace_back(
      core::OpType{.name = graph_.arena.copy(rule), .written_as = graph_.arena.copy(written)});
  return op_types_[{type.name, type.written_as}] = static_cast<core::OpTypeId>(graph_.op_types.size() - 1);
}

}  // namespace symshape::host::pdmodel
