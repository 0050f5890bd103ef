// Reading and writing a tensor through a tensor of indices, as far as Paddle and ONNX agree on it.
#pragma once

#include <algorithm>

#include "common/moving.hpp"

namespace symshape::moving {

enum class Negatives { count_from_end, refused };

// Requires that the indices that `input` is known to hold lie on their axes. With several `sizes`, they are tuples.
inline void require_indices(Op& op, int64_t input, const Shape& sizes, Cond unchecked = false,
                            Negatives negatives = Negatives::count_from_end) {
  const Value indices = op.input(input);
  if (!indices.has_rank()) return;
  const auto require = [&](Cond condition) {
    if (!condition.proved()) {
      op.require(unchecked || is_empty(indices.shape()) || condition, "an index must lie within its axis");
    }
  };
  Elements elements;
  if (indices.has_elements()) {
    elements = indices.fill() ? Elements::filled(sizes.size(), *indices.fill()) : *indices.elements();
  }
  const std::optional<Extremes> extremes = sizes.size() == 1 ? op.input_extremes(input) : std::nullopt;
  for (int64_t column = 0; column < sizes.size(); ++column) {
    const Dim size = sizes[column];
    const auto require_between = [&](Dim lowest, Dim highest) {
      require(lowest >= (negatives == Negatives::refused ? 0 : -size));
      require(highest < size);
    };
    if (extremes) require_between(extremes->least, extremes->greatest);
    // Of the constants only the extremes matter. Any index at all needs an axis on which 0 is one, which is worth
    // saying only if the check is sure to happen.
    Bounds constants = unchecked.refuted() ? Bounds{0, 0} : Bounds{INT64_MAX, INT64_MIN};
    for (int64_t flat = column; flat < elements.size(); flat += sizes.size()) {
      const std::optional<Dim> index = elements[flat].integer();
      if (!index) continue;
      const Bounds bounds = index->bounds();
      if (bounds.lower == bounds.upper) {
        constants = {std::min(constants.lower, bounds.lower), std::max(constants.upper, bounds.upper)};
      } else if (bounds.lower != INT64_MIN || bounds.upper != INT64_MAX) {  // else it is data, not a size
        require_between(*index, *index);
      }
    }
    if (constants.lower <= constants.upper) require_between(constants.lower, constants.upper);
  }
}

// NumPy's take: the axes of `indices` replace `axis`, which is not negative.
inline Value gathered(const Value& x, const Value& indices, int64_t axis) {
  const Shape input = x.shape();
  const Shape shape = input.slice(0, axis) + indices.shape() + input.slice(axis + 1);
  if (!x.has_elements()) return Value::tensor(shape, x.dtype());
  const Grid picks(indices);
  const int64_t end = axis + indices.rank();
  return moved(x, shape, [&](const Integers& position) {
    const int64_t picked = coordinate(picks.at(position.slice(axis, end)), input[axis]);
    return position.slice(0, axis) + Integers{picked} + position.slice(end);
  });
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
