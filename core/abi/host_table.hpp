// The functions that the host offers to packs. Each file of this folder fills in its own part of the table.
#pragma once

#include "symshape/pack.h"

namespace symshape::core {

const symshape_host& host_table();

void add_registry_functions(symshape_host& table);
void add_formula_functions(symshape_host& table);
void add_float_functions(symshape_host& table);
void add_value_functions(symshape_host& table);
void add_element_functions(symshape_host& table);

}  // namespace symshape::core
