// A program's variables, which ops assign again and again, each with the value that it holds at this point.
#pragma once

#include <deque>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "host/readers/pdmodel/program.hpp"

namespace symshape::host::pdmodel {

struct Variable {
  VarDesc declared;
  bool is_declared = true;
  core::ValueId value = core::kNoValue;
  const core::DeclaredType* type = nullptr;  // once Variables::type_of has read it
};

class Variables {
 public:
  explicit Variables(core::Graph& graph) : graph_(graph) {}

  // A block's variables hide those of the blocks around it, except for weights, which all blocks share.
  void enter(const BlockDesc& block);
  void leave();
  [[nodiscard]] size_t depth() const { return block_starts_.size(); }

  // The reference lasts as long as this object.
  Variable& operator[](std::string_view name);

  // As the file declares it.
  const core::DeclaredType& type_of(Variable& variable);
  // A weight starts as the file declares it, an array as empty, and any other variable with no value.
  core::ValueId value_of(Variable& variable);
  // Gives it a new value.
  core::ValueId assign(Variable& variable, const core::DeclaredType* declared = nullptr);

  // A variable's name goes to the value that it is left with. Its other values are NAME#1, NAME#2 and so on.
  void name_values();

 private:
  struct Hidden {
    std::string_view name;
    Variable* outer;
  };
  struct Assignment {
    std::string_view name;
    core::ValueId value;
    bool is_outermost;
  };

  core::Graph& graph_;
  std::deque<Variable> all_;
  std::unordered_map<std::string_view, Variable*> visible_;  // null for one whose block has ended
  std::vector<Hidden> hidden_;
  std::vector<size_t> block_starts_;  // in hidden_
  std::vector<Assignment> assignments_;
};

}  // namespace symshape::host::pdmodel
