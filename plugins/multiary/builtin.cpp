// The ops of PIR's builtin dialect, which pack values into lists and name a program's results.
#include "common/flow/join.hpp"
#include "common/grid.hpp"

namespace symshape::multiary_builtin {
namespace {

void combine(Op& op) { op.set_output(0, moving::listed(op.inputs())); }

void split(Op& op) {
  const Value list = op.input(0);
  op.require(list.length() == op.output_count(), "the list must have one item for each result");
  const List<Value> items = list.has_items() ? moving::items_of(list) : List<Value>();
  for (int64_t i = 0; i < op.output_count(); ++i) {
    op.set_optional_output(i, list.has_items() ? items[i] : flow::instance_of(list.pattern()));
  }
}

void slice(Op& op) {
  const Value list = op.input(0);
  const int64_t index = op.attr("index").integer();
  op.require(index >= 0 && index < list.length(), "the index must lie within the list");
  op.set_output(0, list.has_items() ? moving::items_of(list)[index] : flow::instance_of(list.pattern()));
}

void name_result(Op& op) { op.require(op.input(0).present(), "there must be a value to name"); }

}  // namespace

void add_rules(Registry& registry) {
  registry.add("builtin.combine", combine);
  registry.add("builtin.split", split);
  registry.add("builtin.slice", slice);
  registry.add({"builtin.shadow_output", "builtin.set_parameter"}, name_result);
}

}  // namespace symshape::multiary_builtin
