#include "core/base/arena.hpp"

#include <algorithm>

namespace symshape::core {

void Arena::next_chunk(size_t size) {
  constexpr size_t kSmallest = size_t{4} << 10;
  constexpr size_t kLargest = size_t{1} << 20;
  const size_t next = chunks_.empty() ? 0 : at_.chunk + 1;
  if (next == chunks_.size() || chunks_[next].size < size) {
    const size_t usual = chunks_.empty() ? kSmallest : std::min(2 * chunks_[at_.chunk].size, kLargest);
    const size_t chosen = std::max(size, usual);
    chunks_.resize(next);
    chunks_.push_back({std::make_unique_for_overwrite<std::byte[]>(chosen), chosen});
  }
  at_ = {next, 0};
}

}  // namespace symshape::core
