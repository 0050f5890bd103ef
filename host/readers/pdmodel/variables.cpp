#include "host/readers/pdmodel/variables.hpp"

#include <string>

namespace symshape::host::pdmodel {
namespace {

constexpr core::DeclaredType kEmptyArray{.kind = core::DeclaredType::Kind::list};

}  // namespace

void Variables::enter(const BlockDesc& block) {
  if (depth() == 0) visible_.reserve(block.variables.size());
  block_starts_.push_back(hidden_.size());
  for (const VarDesc& declared : block.variables) {
    Variable*& visible = visible_[declared.name];
    if (declared.is_persistable && visible != nullptr) continue;
    if (!declared.is_persistable) hidden_.push_back({declared.name, visible});
    visible = &all_.emplace_back(Variable{declared});
  }
}

void Variables::leave() {
  for (; hidden_.size() > block_starts_.back(); hidden_.pop_back())
    visible_[hidden_.back().name] = hidden_.back().outer;
  block_starts_.pop_back();
}

Variable& Variables::operator[](std::string_view name) {
  Variable*& visible = visible_[name];
  if (visible == nullptr) visible = &all_.emplace_back(Variable{{.name = name}, false});
  return *visible;
}

const core::DeclaredType& Variables::type_of(Variable& variable) {
  if (variable.type == nullptr) variable.type = graph_.arena.make(parse_tensor_type(variable.declared, graph_.arena));
  return *variable.type;
}

core::ValueId Variables::value_of(Variable& variable) {
  if (variable.value != core::kNoValue) return variable.value;
  if (variable.declared.kind == VarDesc::Kind::array) {
    graph_.constants.push_back(assign(variable, &kEmptyArray));
  } else if (variable.declared.is_persistable) {
    graph_.constants.push_back(assign(variable, &type_of(variable)));
  }
  return variable.value;
}

core::ValueId Variables::assign(Variable& variable, const core::DeclaredType* declared) {
  variable.value = graph_.add_value({}, declared);
  assignments_.push_back({variable.declared.name, variable.value, depth() == 1});
  return variable.value;
}

void Variables::name_values() {
  struct Naming {
    const Assignment* last = nullptr;
    size_t others = 0;
  };
  std::unordered_map<std::string_view, Naming> namings(assignments_.size());
  for (const Assignment& assignment : assignments_) {
    const Assignment*& last = namings[assignment.name].last;
    if (last == nullptr || assignment.is_outermost || !last->is_outermost) last = &assignment;
  }
  for (const Assignment& assignment : assignments_) {
    Naming& naming = namings[assignment.name];
    std::string_view name = assignment.name;
    std::string numbered;
    while (naming.last != &assignment && namings.contains(name)) {
      numbered = std::string(assignment.name) + "#" + std::to_string(++naming.others);
      name = numbered;
    }
    graph_.values[assignment.value].name = graph_.arena.copy(name);
  }
}

}  // namespace symshape::host::pdmodel
