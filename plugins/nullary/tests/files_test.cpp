#include "symshape/testing.hpp"

namespace symshape::nullary_files {
namespace {

using testing::OpCase;

TEST(ReadFile, GivesAnyNumberOfBytes) { OpCase("pd_op.read_file", {}).gives("uint8[k]").bounds("k", "0", ""); }

}  // namespace
}  // namespace symshape::nullary_files
