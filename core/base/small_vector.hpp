// A vector that keeps its first few items in itself. Most sums, products and shapes are that short.
#pragma once

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <span>

namespace symshape::core {

template <class T>
using SmallVector = boost::container::small_vector<T, 6>;

// Boost's iterators do not say that they are contiguous.
template <class T>
std::span<const T> span_of(const SmallVector<T>& items) {
  return {items.data(), items.size()};
}

template <class T, class Test>
void erase_where(SmallVector<T>& items, Test test) {
  items.erase(std::remove_if(items.begin(), items.end(), test), items.end());
}

}  // namespace symshape::core
