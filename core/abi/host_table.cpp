#include "core/abi/host_table.hpp"

namespace symshape::core {

const symshape_host& host_table() {
  static const symshape_host kTable = [] {
    symshape_host table{};
    table.abi_version = SYMSHAPE_ABI_VERSION;
    table.size = sizeof table;
    add_registry_functions(table);
    add_formula_functions(table);
    add_float_functions(table);
    add_value_functions(table);
    add_element_functions(table);
    return table;
  }();
  return kTable;
}

}  // namespace symshape::core
