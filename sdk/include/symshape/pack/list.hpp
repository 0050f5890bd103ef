// The lists that rules work with. A bad index ends the rule with an error, so a malformed model cannot crash it.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "symshape/pack/dim.hpp"

namespace symshape {

// A vector with signed, checked indices that count from the end when negative.
template <class T>
class List {
 public:
  using value_type = T;

  List() = default;
  List(std::initializer_list<T> items) : items_(items) {}
  // Converts each item, as from Integers to Shape.
  template <class Iterator>
  static List from(Iterator first, Iterator last) {
    List list;
    list.items_.reserve(static_cast<size_t>(last - first));
    for (; first != last; ++first) list.items_.emplace_back(*first);
    return list;
  }
  static List filled(int64_t count, const T& item) {
    // Counts come from attributes and sizes; no real list is near this.
    constexpr int64_t kMaxCount = 1 << 20;
    if (count < 0 || count > kMaxCount) detail::reject("a count of " + std::to_string(count) + " is out of range");
    List list;
    list.items_.assign(static_cast<size_t>(count), item);
    return list;
  }

  [[nodiscard]] int64_t size() const { return static_cast<int64_t>(items_.size()); }
  [[nodiscard]] bool empty() const { return items_.empty(); }
  [[nodiscard]] const T* data() const { return items_.data(); }
  [[nodiscard]] const T* begin() const { return items_.data(); }
  [[nodiscard]] const T* end() const { return items_.data() + items_.size(); }
  T* begin() { return items_.data(); }
  T* end() { return items_.data() + items_.size(); }
  const T& operator[](int64_t index) const { return items_[position(index, size())]; }
  T& operator[](int64_t index) { return items_[position(index, size())]; }

  // Items [first, last). Either may be negative; neither is clamped.
  [[nodiscard]] List slice(int64_t first, int64_t last) const {
    const size_t start = boundary(first);
    const size_t stop = boundary(last);
    return from(begin() + start, begin() + (stop < start ? start : stop));
  }
  [[nodiscard]] List slice(int64_t first) const { return slice(first, size()); }
  // A copy with one item changed, or left out.
  [[nodiscard]] List with(int64_t index, T item) const {
    List copy = *this;
    copy[index] = std::move(item);
    return copy;
  }
  [[nodiscard]] List without(int64_t index) const {
    List copy = *this;
    copy.items_.erase(copy.items_.begin() + position(index, size()));
    return copy;
  }

  void reserve(int64_t count) { items_.reserve(static_cast<size_t>(count)); }
  void push_back(T item) { items_.push_back(std::move(item)); }
  // The new item ends up at `index`, so -1 appends.
  void insert(int64_t index, T item) { items_.insert(items_.begin() + position(index, size() + 1), std::move(item)); }

  // Concatenation.
  friend List operator+(List a, const List& b) {
    a.items_.insert(a.items_.end(), b.items_.begin(), b.items_.end());
    return a;
  }

 private:
  [[noreturn]] static void out_of_range(int64_t index, int64_t count) {
    detail::bad_index(
        "axis or index " + std::to_string(index) + " is out of range for " + std::to_string(count) + " entries",
        "; mend the index, or check first, as with_rank() does");
  }
  static size_t position(int64_t index, int64_t count) {
    if (index < -count || index >= count) out_of_range(index, count);
    return static_cast<size_t>(index < 0 ? index + count : index);
  }
  [[nodiscard]] size_t boundary(int64_t index) const {
    return index == size() ? items_.size() : position(index, size());
  }

  std::vector<T> items_;
};

using Shape = List<Dim>;
using Integers = List<int64_t>;
using Reals = List<double>;

inline Shape to_shape(const Integers& sizes) { return Shape::from(sizes.begin(), sizes.end()); }

inline Dim product(const Shape& shape) {
  Dim result = 1;
  for (const Dim size : shape) result *= size;
  return result;
}

}  // namespace symshape
