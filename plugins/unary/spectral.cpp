// Fourier transforms, and cutting signals into frames and back.
#include "common/complex.hpp"
#include "common/cost.hpp"
#include "common/expect.hpp"
#include "common/frames.hpp"
#include "common/paddle.hpp"
#include "common/paddle_empty.hpp"
#include "symshape/rules/axes.hpp"

namespace symshape::unary_spectral {
namespace {

Integers transformed_axes(Op& op) { return normalize_axes(op, op.attr("axes").integers(), op.input(0).rank()); }

void fft_c2c(Op& op) {
  op.set_output(0, op.input(0).like());
  transformed_axes(op);
}

// Only the last of the axes is halved, or restored.
void fft_r2c(Op& op) {
  const DType dtype = complex_dtype(op.input(0).dtype());
  op.set_output(0, Value::unranked(dtype));
  const Shape x = op.input(0).shape();
  const int64_t axis = transformed_axes(op)[-1];
  op.set_output(0, x.with(axis, frequency_bins(x[axis], op.attr("onesided").flag())), dtype);
}

void fft_c2r(Op& op) {
  const DType dtype = real_dtype(op.input(0).dtype());
  op.set_output(0, Value::unranked(dtype));
  const Shape x = op.input(0).shape();
  const int64_t axis = transformed_axes(op)[-1], length = op.attr("last_dim_size").integer(0);
  op.set_output(0, x.with(axis, length == 0 ? 2 * (x[axis] - 1) : length), dtype);
}

// Frames are [count, length, …] if time comes first, and […, length, count] if it comes last.
bool time_comes_first(Op& op) {
  const int64_t axis = op.attr("axis").integer(-1);
  op.require(axis == 0 || axis == -1, "axis must be 0 or -1");
  return axis == 0;
}

void frame(Op& op) {
  op.set_output(0, Value::unranked(op.input(0).dtype()));
  const Shape x = op.input(0).with_rank_at_least(1);
  const bool first = time_comes_first(op);
  const Dim length = op.attr("frame_length").integer();
  const Dim count = frame_count(op, x[first ? 0 : -1], length, op.attr("hop_length").integer());
  op.set_output(0, first ? Shape{count, length} + x.without(0) : x.without(-1) + Shape{length, count},
                op.input(0).dtype());
}

void overlap_add(Op& op) {
  op.set_output(0, Value::unranked(op.input(0).dtype()));
  const Shape x = op.input(0).with_rank_at_least(2);
  const bool first = time_comes_first(op);
  const int64_t time = first ? 0 : -1;
  const Dim hop = positive_attr(op, "hop_length"), length = x[first ? 1 : -2];
  op.require(hop <= length, "hop_length must not exceed the frames' length");
  op.set_output(0, x.without(time).with(time, (x[time] - 1) * hop + length), op.input(0).dtype());
}

}  // namespace

void add_rules(Registry& registry) {
  Registry with_products = cost::stated(registry);
  paddle::add(with_products, {"fft_c2c"}, fft_c2c);
  paddle::add(with_products, {"fft_r2c"}, fft_r2c);
  paddle::add(with_products, {"fft_c2r"}, fft_c2r);
  paddle::add(registry, {"frame"}, paddle::unless_empty<frame, 0>);
  paddle::add(registry, {"overlap_add"}, paddle::unless_empty<overlap_add, 0>);
}

}  // namespace symshape::unary_spectral
