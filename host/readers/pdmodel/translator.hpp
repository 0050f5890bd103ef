// Turns an op without a block into nodes, by its recipe or else as a custom op.
#pragma once

#include <unordered_set>

#include "host/readers/pdmodel/emitter.hpp"
#include "host/readers/pdmodel/recipe.hpp"

namespace symshape::host::pdmodel {

class Translator {
 public:
  // `version` is ProgramDesc's.
  Translator(core::Graph& graph, Variables& variables, Emitter& emitter, int64_t version)
      : graph_(graph), variables_(variables), emitter_(emitter), version_(version) {}

  void translate(const Site& site);

 private:
  void follow(const Site& site, const Recipe& recipe);
  void add_operand(const Site& site, std::span<const Source> sources, Values& operands);
  void add_with_results(const Site& site, const Recipe& recipe, const Values& operands,
                        std::span<const core::Attribute> attributes);
  [[nodiscard]] bool may_lack_scalars(Variable& result);
  void add_custom_op(const Site& site);

  core::Graph& graph_;
  Variables& variables_;
  Emitter& emitter_;
  int64_t version_;
  Recipes recipes_;
  core::Arena scratch_;
  std::unordered_set<std::string_view> warned_of_;
};

}  // namespace symshape::host::pdmodel
