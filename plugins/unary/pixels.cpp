// Ops that rearrange an image's pixels and channels, or make a grid or an image.
#include "common/paddle_images.hpp"

namespace symshape::unary_pixels {
namespace {

Image input_image(Op& op) { return paddle::image_of(op, op.input(0).with_rank(4), paddle::Last::nhwc); }

void pixel_shuffle(Op& op) {
  op.set_output(0, images::depth_to_space(op, input_image(op), op.attr("upscale_factor").integer(1)),
                op.input(0).dtype());
}

void pixel_unshuffle(Op& op) {
  op.set_output(0, images::space_to_depth(op, input_image(op), op.attr("downscale_factor").integer(1)),
                op.input(0).dtype());
}

void channel_shuffle(Op& op) {
  const Image image = input_image(op);
  images::require_groups_divide(op, image.channels, op.attr("groups").integer());
  op.set_output(0, image.shape(), op.input(0).dtype());
}

// Unlike channel_shuffle, it runs whether or not its groups divide the channels.
void shuffle_channel(Op& op) { op.set_output(0, op.input(0).with_rank(4), op.input(0).dtype()); }

void temporal_shift(Op& op) {
  const Shape x = op.input(0).with_rank(4);
  const int64_t segments = op.attr("seg_num").integer();
  op.require(segments > 0, "seg_num must be positive");
  op.require(x[0] % segments == 0, "seg_num must divide the batch size");
  op.set_output(0, x, op.input(0).dtype());
}

// The batch size is theta's, whatever the requested shape says.
void affine_grid(Op& op) {
  op.set_output(0, Value::unranked(op.input(0).dtype()));
  const Shape theta = op.input(0).with_rank(3), requested = op.input(1).integers();
  const int64_t axes = requested.size() - 2;
  op.require(axes == 2 || axes == 3, "output_shape must have 4 or 5 entries");
  op.require(theta[1] >= 2 && theta[2] >= 3 && theta[1] * theta[2] >= axes * (axes + 1),
             "theta must hold a matrix of 2 by 3, or of 3 by 4 for a volume");
  op.set_output(0, Image{theta[0], axes, requested.slice(2), true}.shape(), op.input(0).dtype());
}

void decode_jpeg(Op& op) {
  const std::string_view mode = op.attr("mode").text("unchanged");
  const Dim channels = mode == "gray" ? 1 : mode == "rgb" ? 3 : unknown_size(1);
  op.set_output(0, {channels, unknown_size(1), unknown_size(1)}, op.input(0).dtype());
}

}  // namespace

void add_rules(Registry& registry) {
  paddle::add(registry, {"pixel_shuffle"}, pixel_shuffle);
  paddle::add(registry, {"pixel_unshuffle"}, pixel_unshuffle);
  paddle::add(registry, {"channel_shuffle"}, channel_shuffle);
  paddle::add(registry, {"shuffle_channel"}, shuffle_channel);
  paddle::add(registry, {"temporal_shift"}, temporal_shift);
  paddle::add(registry, {"affine_grid"}, affine_grid);
  paddle::add(registry, {"decode_jpeg"}, decode_jpeg);
}

}  // namespace symshape::unary_pixels
