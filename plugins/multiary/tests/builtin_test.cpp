#include "symshape/testing.hpp"

namespace symshape::multiary_builtin {
namespace {

using testing::OpCase;

TEST(Builtin, PacksAndUnpacksLists) {
  OpCase("builtin.combine", {"float32[A]", "int64[] = {B}"}).gives("(float32[A], int64[] = {B})");
  OpCase("builtin.split", "(float32[A], int64[] = {B})").gives({"float32[A]", "int64[] = {B}"});
  OpCase("builtin.split", "N x float32[?, A]").gives({"float32[?, A]", "float32[?, A]"}).needs_only("N == 2");
  OpCase("builtin.split", "(float32[A])").outputs(2).fails("one item for each result");
  OpCase("builtin.slice", "(float32[A], int64[B])").attr("index", 1).gives("int64[B]");
  OpCase("builtin.slice", "(float32[A])").attr("index", 1).fails("within the list");
}

TEST(Builtin, NamesResults) {
  OpCase("builtin.shadow_output", "float32[A]").outputs(0).needs_nothing();
  OpCase("builtin.set_parameter", "none").outputs(0).fails("a value to name");
}

}  // namespace
}  // namespace symshape::multiary_builtin
