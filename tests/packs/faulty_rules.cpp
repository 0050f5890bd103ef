// Rules with the mistakes that the test kit must find.
#include <algorithm>
#include <cstdlib>
#include <stdexcept>
#include <vector>

#include "symshape/pack.hpp"

namespace symshape::faulty {
namespace {

// Takes a symbol to be above 1.
void squeeze(Op& op) {
  Shape kept;
  for (const Dim size : op.input(0).shape()) {
    if (!size.is(1)) kept.push_back(size);
  }
  op.set_output(0, kept, op.input(0).dtype());
}

// Checks its condition on constants only.
void lax(Op& op) {
  if (op.input(0).shape()[0].constant().value_or(0) > 4) op.reject("too long");
  op.set_output(0, op.input(0).like());
}

// Requires of symbols what it does not require of constants.
void strict(Op& op) {
  const Dim length = op.input(0).shape()[0];
  if (!length.constant()) op.require(length <= 4, "too long");
  op.set_output(0, op.input(0).like());
}

// Counts from 0, but says that it reaches the length.
void overshoots(Op& op) {
  const Dim length = op.input(0).shape()[0];
  Elements elements;
  for (int64_t index = 0; index < std::min<int64_t>(length.constant().value_or(0), SYMSHAPE_MAX_ELEMENTS + 1); ++index)
    elements.push_back(Dim(index));
  op.set_output(0, Value::tensor({length}, DType::int64, length.is(elements.size()) ? elements : Elements()));
  op.set_output_extremes(0, Extremes{0, length});
}

void hasty(Op& op) { op.set_output_extremes(0, Extremes{0, 1}); }

void throws(Op& op) { op.set_output(0, {std::vector<int>(1).at(op.attr("index").integer())}, DType::int64); }

void crashes(Op& op) {
  if (op.attr("stride").integer() != 2) std::abort();
  op.set_output(0, {}, DType::int64);
}

// Its mistake lies behind several checks.
void deep(Op& op) {
  const Shape x = op.input(0).with_rank(3);
  const List<Value> items = op.input(1).items();
  if (op.attr("mode").text() != "mirror") op.reject("mode must be mirror");
  if (op.attr("strides").integers()[1] == 0) throw std::domain_error("a stride of 0");
  op.set_output(0, {x[0], items.size()}, DType::int64);
}

void add_rules(Registry& registry) {
  registry.add("faulty.Squeeze", squeeze);
  registry.add("faulty.Lax", lax);
  registry.add("faulty.Strict", strict);
  registry.add("faulty.Overshoots", overshoots);
  registry.add("faulty.Hasty", hasty);
  registry.add("faulty.Throws", throws);
  registry.add("faulty.Deep", deep);
  registry.add("faulty.Crashes", crashes);
}

}  // namespace
}  // namespace symshape::faulty

SYMSHAPE_DEFINE_PACK("faulty", symshape::faulty::add_rules);
