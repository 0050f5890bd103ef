// Deformable convolution.
#include "common/cost.hpp"
#include "common/paddle_empty.hpp"
#include "common/paddle_images.hpp"

namespace symshape::multiary_deformable {
namespace {

void deformable_conv(Op& op) {
  Image image = Image::of(op.input(0).with_rank(4));
  const Image filter = Image::of(op.input(2).with_rank(4));
  const int64_t groups = op.attr("deformable_groups").integer(1), step = op.attr("im2col_step").integer(64);
  op.require(groups > 0 && step > 0, "deformable_groups and im2col_step must be positive");
  op.require(image.batch <= step || image.batch % step == 0, "im2col_step must divide a batch that is larger");
  image.channels = images::convolved_channels(op, image.channels, filter, op.attr("groups").integer(1));
  op.require(image.channels % groups == 0, "deformable_groups must divide the number of filters");
  image.spatial = paddle::slide(op, image.spatial, filter.spatial);
  cost::convolution(op, image, filter);
  const Dim positions = groups * product(filter.spatial);
  images::require_deformation(op, op.input(1), image, 2 * positions);
  if (op.input(3).present()) images::require_deformation(op, op.input(3), image, positions);
  op.set_output(0, image.shape(), op.input(0).dtype());
}

}  // namespace

void add_rules(Registry& given) {
  Registry registry = cost::stated(given);
  paddle::add(registry, {"deformable_conv"}, paddle::unless_empty<deformable_conv, 0, 1>);
}

}  // namespace symshape::multiary_deformable
