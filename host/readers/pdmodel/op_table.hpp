// What each op of Paddle 1 and 2 is, in terms of the ops that have rules. op_table.cpp explains the notation.
#pragma once

#include <span>
#include <string_view>

namespace symshape::host::pdmodel {

struct Row {
  std::string_view ops;
  std::string_view operands;
  std::string_view results;
  std::string_view attributes{};
};

struct Table {
  std::string_view dialect;  // of the rules that its rows name: "pd_op."
  std::span<const Row> rows;
};

std::span<const Table> op_tables();

// The last column of a row that every op shares.
std::string_view common_attributes();

}  // namespace symshape::host::pdmodel
