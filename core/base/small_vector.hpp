// A vector that keeps its first few items in itself. Most sums, products and shapes are that short.
#pragma once

#include <algorithm>
#include <span>

// GCC 12 sees a read past the inline items in Boost's move, on a path that is taken only for items on the heap.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wstringop-overread"
#endif
#include <boost/container/small_vector.hpp>
#pragma GCC diagnostic pop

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
