// Ops that repeat a tensor or pad it.
#include "common/indexing.hpp"
#include "common/paddle.hpp"
#include "common/small_tensors.hpp"

namespace symshape::unary_growing {
namespace {

using namespace moving;

// An entry of -1 keeps the input's size.
Value expand(Op& op, const Value& x) {
  Shape sizes = op.input(1).integers();
  if (!x.has_rank()) {
    for (Dim& size : sizes) size = (size >= 0).proved() ? size : unknown_size();
    return expanded_to(op, x, sizes);
  }
  const Shape input = x.shape();
  for (int64_t axis = -std::min(input.size(), sizes.size()); axis < 0; ++axis) {
    if (!paddle::written_before_3(op) && !(sizes[axis] >= -1).proved()) {
      op.doubt_unless(sizes[axis] >= -1, "may have a size below -1, which Paddle can take for 0");
      sizes[axis] = select(sizes[axis] < -1, input[axis], sizes[axis]);  // so that nothing is refused there
    }
    sizes[axis] = select(sizes[axis] == -1, input[axis], sizes[axis]);
  }
  return expanded_to(op, x, sizes);
}

Value tile(Op& op, const Value& x) {
  const Shape repeats = op.input(1).integers();
  return tiled(op, x, Shape::filled(std::max<int64_t>(x.rank() - repeats.size(), 0), 1) + repeats);
}

// The kernel takes a positive output_size on trust.
Value repeat_interleave(Op& op, const Value& x) {
  const Shape shape = x.shape();
  const int64_t axis = normalize_axis(op, op.attr("axis").integer(), shape.size());
  const int64_t repeats = op.attr("repeats").integer(), stated = op.attr("output_size").integer(-1);
  op.require(repeats > 0, "repeats must be positive");
  return moved(x, shape.with(axis, stated > 0 ? stated : shape[axis] * repeats),
               [&](const Integers& position) { return position.with(axis, position[axis] / repeats); });
}

Value pad(Op& op, const Value& x) {
  const Integers paddings = op.attr("paddings").integers();
  op.require(paddings.size() % 2 == 0, "there must be two paddings for each axis");
  Shape before, after;
  for (int64_t i = 0; i < paddings.size(); ++i) {
    op.require(paddings[i] >= 0, "paddings must not be negative");
    (i % 2 == 0 ? before : after).push_back(paddings[i]);
  }
  // The padding is cast to x's dtype, which leaves a 0 as it is.
  const Element padding = op.input(1).present() ? op.input(1).scalar() : Element::real(op.attr("pad_value").real(0));
  return padded(x, before, after, padding.constant() == 0.0 ? padding : Element());
}

// The paddings run from the width back to the depth.
Value pad3d(Op& op, const Value& x) {
  const Shape shape = x.with_rank(5), paddings = op.input(1).integers();
  op.require(paddings.size() == 6, "there must be 6 paddings");
  const int64_t width = op.attr("data_format").text("NCDHW") == "NCDHW" ? 4 : 3;
  const bool reflects = op.attr("mode").text("constant") == "reflect";
  Shape before = Shape::filled(5, 0), after = before;
  for (int64_t i = 0; i < 3; ++i) {
    const int64_t axis = width - i;
    before[axis] = paddings[2 * i];
    after[axis] = paddings[2 * i + 1];
    if (!reflects) continue;
    require_unless(op, is_empty(shape), before[axis] < shape[axis] && after[axis] < shape[axis],
                   "a reflected padding must be shorter than its axis");
  }
  return padded(Value::tensor(shape, x.dtype()), before, after, {});
}

void one_hot(Op& op) {
  op.set_output(0, Value::unranked(DType::float32));
  const Dim classes = op.input(1).integer();
  require_indices(op, 0, {classes}, false, Negatives::refused);
  op.set_output(0, small_tensors::one_hot(op.input(0), op.input(0).rank(), classes, DType::float32, Dim(0), Dim(1)));
}

}  // namespace

void add_rules(Registry& registry) {
  paddle::add(registry, {"expand"}, rule<expand>);
  paddle::add(registry, {"tile"}, rule<tile>);
  paddle::add(registry, {"repeat_interleave"}, rule<repeat_interleave>);
  paddle::add(registry, {"pad"}, rule<pad>);
  paddle::add(registry, {"pad3d"}, rule<pad3d>);
  paddle::add(registry, {"one_hot"}, one_hot);
}

}  // namespace symshape::unary_growing
