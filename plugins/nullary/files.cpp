// Ops that read a file when the model runs.
#include "common/paddle.hpp"

namespace symshape::nullary_files {
namespace {

void read_file(Op& op) { op.set_output(0, {unknown_size()}, DType::uint8); }

}  // namespace

void add_rules(Registry& registry) { paddle::add(registry, {"read_file"}, read_file); }

}  // namespace symshape::nullary_files
