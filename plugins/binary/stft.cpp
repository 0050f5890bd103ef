// The short-time Fourier transform.
#include "common/complex.hpp"
#include "common/cost.hpp"
#include "common/expect.hpp"
#include "common/frames.hpp"
#include "common/paddle.hpp"

namespace symshape::binary_stft {
namespace {

void stft(Op& op) {
  const Shape x = op.input(0).with_rank(2);
  const Dim length = positive_attr(op, "n_fft");
  op.require(op.input(1).with_rank(1)[0] == length, "the window must be n_fft long");
  const Dim frames = frame_count(op, x[1], length, op.attr("hop_length").integer());
  op.set_output(0, {x[0], frequency_bins(length, op.attr("onesided").flag()), frames},
                complex_dtype(op.input(0).dtype()));
}

}  // namespace

void add_rules(Registry& given) {
  Registry registry = cost::stated(given);
  paddle::add(registry, {"stft"}, stft);
}

}  // namespace symshape::binary_stft
