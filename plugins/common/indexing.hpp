// Reading and writing a tensor through a tensor of indices, as far as Paddle and ONNX agree on it.
#pragma once

#include <algorithm>

#include "common/moving.hpp"

namespace symshape::moving {

enum class Negatives { count_from_end, refused };

// Requires that the indices lie on their axes. With several `sizes`, the last axis of `indices` holds tuples.
inline void require_indices(Op& op, const Value& indices, const Shape& sizes, Cond unchecked = false,
                            Negatives negatives = Negatives::count_from_end) {
  for (int64_t column = 0; column < sizes.size(); ++column) {
    const Dim size = sizes[column];
    const Value own =
        sizes.size() == 1 ? indices : sliced(indices, whole_slices(indices.shape()).with(-1, {column, 1, 1}));
    op.require_indices(own, negatives == Negatives::refused ? 0 : -size, size - 1, unchecked);
  }
}

inline void require_indices(Op& op, int64_t input, const Shape& sizes, Cond unchecked = false,
                            Negatives negatives = Negatives::count_from_end) {
  require_indices(op, op.input(input), sizes, unchecked, negatives);
}

// For indices that may or may not fail when they lie outside, as where a kernel does not check them or skips some. They
// make a doubt and never a condition.
inline Value unverified(const Value& indices) { return indices.like().derived(By::pick, {indices}); }

// NumPy's take: the axes of `indices` replace `axis`, which is not negative.
inline Value gathered(const Value& x, const Value& indices, int64_t axis) {
  const Shape input = x.shape();
  const Shape shape = input.slice(0, axis) + indices.shape() + input.slice(axis + 1);
  if (!x.has_elements()) return Value::tensor(shape, x.dtype()).derived(By::gather, {x, indices}, {axis});
  const Grid picks(indices);
  const int64_t end = axis + indices.rank();
  const auto source_of = [&](const Integers& position) {
    const int64_t picked = coordinate(picks.at(position.slice(axis, end)), input[axis]);
    return position.slice(0, axis) + Integers{picked} + position.slice(end);
  };
  return rearranged(x, shape, source_of).derived(By::gather, {x, indices}, {axis});
}

// Maps a position of `indices` to the one in x whose coordinate on `axis` is the index there.
inline auto along_axis(const Value& x, const Value& indices, int64_t axis) {
  return [picks = Grid(indices), size = x.shape()[axis], axis](const Integers& position) {
    return position.with(axis, coordinate(picks.at(position), size));
  };
}

// Indices whose last axis holds tuples of coordinates, which follow the `batch` axes that both tensors share.
class IndexTuples {
 public:
  IndexTuples(Op& op, const Value& x, const Value& indices, int64_t batch = 0)
      : picks_(indices), input_(x.shape()), outer_(indices.with_rank_at_least(1)), batch_(batch) {
    const Dim length = outer_[-1];
    outer_ = outer_.without(-1);
    op.require(batch >= 0 && batch <= outer_.size(), "the batch axes must come before the index tuples");
    op.require(length <= input_.size() - batch, "an index tuple must not be longer than the rank");
    length_ = constant_or_leave_open(length);
  }

  // The sizes that a tuple indexes.
  [[nodiscard]] Shape indexed() const { return input_.slice(batch_, batch_ + length_); }
  // The shape of all that the tuples pick.
  [[nodiscard]] Shape picked() const { return outer_ + input_.slice(batch_ + length_); }
  // Where a position in that shape lies in x.
  Integers operator()(const Integers& position) const {
    Integers tuple = position.slice(0, outer_.size()) + Integers{0};
    Integers source = position.slice(0, batch_);
    for (; tuple[-1] < length_; ++tuple[-1]) source.push_back(coordinate(picks_.at(tuple), input_[source.size()]));
    return source + position.slice(outer_.size());
  }

 private:
  Grid picks_;
  Shape input_;
  Shape outer_;
  int64_t batch_;
  int64_t length_ = 0;
};

// Requires one slice of `updates` for each index tuple, even where the tuples' length is all that shows in the ranks.
inline IndexTuples scatter_tuples(Op& op, const Value& x, const Value& indices, const Value& updates) {
  const Shape shape = indices.with_rank_at_least(1);
  const char* const message = "updates must have one slice of the input for each index tuple";
  op.require(shape[-1] == shape.size() - 1 + x.rank() - updates.rank(), message);
  IndexTuples tuples(op, x, indices);
  require_same_shape(op, updates.shape(), tuples.picked(), message);
  return tuples;
}

}  // namespace symshape::moving
