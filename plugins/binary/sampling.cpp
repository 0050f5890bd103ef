// Ops that read or write an image at given places.
#include "common/paddle_images.hpp"

namespace symshape::binary_sampling {
namespace {

// The result is as large as asked, whatever the window.
template <int64_t rank>
void unpool(Op& op) {
  op.set_output(0, Value::unranked(op.input(0).dtype()));
  const Shape x = op.input(0).with_rank(rank);
  require_same_shape(op, x, op.input(1).with_rank(rank), "the input and the indices must have the same shape");
  const Shape sizes = op.input(2).present() ? op.input(2).integers() : to_shape(op.attr("output_size").integers());
  op.require(sizes.size() >= rank - 2, "output_size must have an entry for each spatial axis");
  op.set_output(0, x.slice(0, 2) + sizes.slice(0, rank - 2), op.input(0).dtype());
}

}  // namespace

void add_rules(Registry& registry) {
  paddle::add(registry, {"unpool"}, unpool<4>);
  paddle::add(registry, {"unpool3d"}, unpool<5>);
  paddle::add(registry, {"grid_sample"}, images::grid_sample);
}

}  // namespace symshape::binary_sampling
