// Sequences laid end to end along axis 0, as the boxes of Paddle 1's R-CNNs are. Their offsets are data.
#include "symshape/pack.hpp"

namespace symshape::legacy_sequences {
namespace {

// Repeats each of x's sequences as y's offsets say.
void sequence_expand(Op& op) {
  op.set_output(0, Value::unranked(op.input(0).dtype()));
  op.set_output(0, op.input(0).with_rank_at_least(2).with(0, unknown_size()), op.input(0).dtype());
}

// Keeps the first steps of each row, as many as its length says.
void sequence_unpad(Op& op) {
  op.set_output(0, Value::unranked(op.input(0).dtype()));
  const Shape x = op.input(0).with_rank_at_least(2);
  op.require(op.input(1).with_rank(1)[0] == x[0], "there must be a length for each sequence");
  const Shape rest = x.size() == 2 ? Shape{1} : x.slice(2);
  op.set_output(0, Shape{unknown_size(0, x[0] * x[1])} + rest, op.input(0).dtype());
}

}  // namespace

void add_rules(Registry& registry) {
  registry.add("pd_legacy.sequence_expand", sequence_expand);
  registry.add("pd_legacy.sequence_unpad", sequence_unpad);
}

}  // namespace symshape::legacy_sequences
