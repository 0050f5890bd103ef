// The ops of MMDeploy and MMCV that mmdeploy.rules and mmcv.rules cannot state.
#include <cmath>

#include "common/cost.hpp"
#include "common/expect.hpp"
#include "symshape/rules/window.hpp"

namespace symshape::stock_openmmlab {
namespace {

constexpr const char* kUnchecked = "may read past an operand, or misread it";

// The operands are the image, the offsets, a mask if it is modulated, the weights and perhaps a bias.
template <bool kIsModulated>
void deformable_convolution(Op& op) {
  const Shape x = op.input(0).with_rank(4), weight = op.input(kIsModulated ? 3 : 2).with_rank(4);
  const Integers strides = op.attr("stride").integers(), pads = op.attr("padding").integers();
  const Integers dilations = op.attr("dilation").integers();
  const Dim groups = positive_attr(op, "groups"), taps = positive_attr(op, "deform_groups") * weight[2] * weight[3];
  Shape y = {x[0], weight[0]};
  for (const int64_t axis : {0, 1}) {
    const Window window{weight[2 + axis], strides[axis], dilations[axis], pads[axis], pads[axis]};
    y.push_back(count_windows(op, x[2 + axis], window, Overhang::truncate));
  }
  op.set_output(0, y, op.input(0).dtype());
  cost::convolution(op, Image::of(y), Image::of(weight));

  const auto has_one_for_each_tap = [&](int64_t index, Dim channels) {
    const Shape given = op.input(index).with_rank(4);
    return given[0] == y[0] && given[1] == channels && given[2] == y[2] && given[3] == y[3];
  };
  Cond fits = x[1] == weight[1] * groups && has_one_for_each_tap(1, 2 * taps);
  if (kIsModulated) fits = fits && has_one_for_each_tap(2, taps);
  if (kIsModulated && op.input(4).present()) fits = fits && product(op.input(4).shape()) == weight[0];
  op.doubt_unless(fits, kUnchecked);
}

// MMDeploy's TensorRT plugin reads these attributes as width and height, and its other kernels as height and width.
void modulated_convolution_of_mmdeploy(Op& op) {
  deformable_convolution<true>(op);
  const auto is_square = [&](const char* name) { return op.attr(name).integers()[0] == op.attr(name).integers()[1]; };
  op.doubt_unless(is_square("stride") && is_square("padding") && is_square("dilation"),
                  "may give other sizes in TensorRT, which swaps the height's and the width's attributes");
}

// The grid has a place in the image, or in the volume, for each element of a result's channel.
void sample_grid(Op& op) {
  const Shape x = op.input(0).with_rank_at_least(4), grid = op.input(1).with_rank_at_least(x.size() - 1);
  const int64_t axes = x.size() - 2;
  op.set_output(0, x.slice(0, 2) + grid.slice(1, 1 + axes), op.input(0).dtype());
  op.doubt_unless(axes == 2, "may give four axes, since only its TensorRT plugin takes a volume");
  op.doubt_unless(grid[0] == x[0] && product(grid.slice(1 + axes)) == axes, kUnchecked);
}

// The regions, and then one image for each level of a pyramid.
template <int64_t kNumbersPerRegion>
void multi_level_roi_align(Op& op) {
  const Shape regions = op.input(0).with_rank(2), first = op.input(1).with_rank(4);
  op.set_output(0, {regions[0], first[1], op.attr("output_height").integer(), op.attr("output_width").integer()},
                DType::float32);
  Cond fits = regions[1] == kNumbersPerRegion;
  for (const Value& level : op.inputs(2)) {
    const Shape shape = level.with_rank(4);
    fits = fits && shape[0] == first[0] && shape[1] == first[1];
  }
  op.doubt_unless(fits, kUnchecked);
}

// The indices' last axis picks along that axis of the data. Those before it are a batch.
void gather_top_k(Op& op) {
  const Shape indices = op.input(1).with_rank_at_least(1), x = op.input(0).with_rank_at_least(indices.size());
  op.set_output(0, indices + x.slice(indices.size()), op.input(0).dtype());
  op.doubt_unless(product(indices.slice(0, -1)) == product(x.slice(0, indices.size() - 1)), kUnchecked);
  op.require_indices(op.input(1), 0, x[indices.size() - 1] - 1);
}

// The plugin drops a scale's fraction and PyTorch does not, so only a whole scale has one answer.
void bicubic_interpolate(Op& op) {
  constexpr double kLargestScale = 0x1p24;
  Shape shape = op.input(0).with_rank(4);
  const Reals scales = op.attr("scale_factor").reals();
  op.set_output(0, Value::unranked(op.input(0).dtype()));
  for (const int64_t axis : {0, 1}) {
    const double scale = scales[axis];
    if (scale != std::floor(scale) || scale < 1 || scale > kLargestScale) leave_open();
    shape[2 + axis] *= static_cast<int64_t>(scale);
  }
  op.set_output(0, shape, op.input(0).dtype());
}

}  // namespace

void add_rules(Registry& registry) {
  Registry counted = cost::stated(registry);
  counted.add({"mmdeploy.MMCVDeformConv2d", "mmcv.MMCVDeformConv2d"}, deformable_convolution<false>);
  counted.add("mmcv.MMCVModulatedDeformConv2d", deformable_convolution<true>);
  counted.add("mmdeploy.MMCVModulatedDeformConv2d", modulated_convolution_of_mmdeploy);
  registry.add("mmdeploy.grid_sampler", sample_grid);
  registry.add("mmdeploy.MMCVMultiLevelRoiAlign", multi_level_roi_align<5>);
  registry.add("mmdeploy.MMCVMultiLevelRotatedRoiAlign", multi_level_roi_align<6>);
  registry.add("mmdeploy.GatherTopk", gather_top_k);
  registry.add("mmdeploy.TRTBicubicInterpolate", bicubic_interpolate);
}

}  // namespace symshape::stock_openmmlab
