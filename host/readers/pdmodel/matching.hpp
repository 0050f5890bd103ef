// Whether a recipe accounts for all that an op has, and the op's attributes as the recipe's rule reads them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/readers/pdmodel/recipe.hpp"
#include "host/readers/pdmodel/variables.hpp"

namespace symshape::host::pdmodel {

// What the recipe does not account for, as in "the attribute 'axis'". Nothing if it applies.
std::optional<std::string> find_misfit(const OpDesc& op, const Recipe& recipe, Variables& variables,
                                       core::Arena& scratch);

// The variables that an operand's source names. An array may be read from the output that it is written to.
std::span<const std::string_view> variables_of(const OpDesc& op, const Source& source);

// The first attribute among the sources that is not empty, or else an empty one, or else the literal.
std::optional<AttrValue> first_given(const OpDesc& op, std::span<const Source> sources, core::Arena& arena);

std::vector<core::Attribute> passed_attributes(const OpDesc& op, const Recipe& recipe, core::Arena& arena);

}  // namespace symshape::host::pdmodel
