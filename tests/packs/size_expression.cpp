// A rule with one STATEMENT, for the tests of what the compiler says to it.
#include "symshape/pack.hpp"

void infer(symshape::Op& op) {
  symshape::Shape x = op.input(0).shape();
  STATEMENT;
  op.set_output(0, x, op.input(0).dtype());
}
