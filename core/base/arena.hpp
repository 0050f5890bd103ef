// Storage for many small, trivially destructible objects that never move and are freed together.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

namespace symshape::core {

class Arena {
 public:
  // A position to rewind to.
  struct Mark {
    size_t chunk = 0;
    size_t used = 0;
  };

  // The items are default-initialised.
  template <class T>
  std::span<T> allocate(size_t count) {
    T* first = static_cast<T*>(allocate_bytes<T>(count));
    std::uninitialized_default_construct_n(first, count);
    return {first, count};
  }
  template <class T>
  std::span<const T> copy(std::span<const T> items) {
    T* first = static_cast<T*>(allocate_bytes<T>(items.size()));
    std::uninitialized_copy(items.begin(), items.end(), first);
    return {first, items.size()};
  }
  template <class T>
  std::span<const T> copy(const std::vector<T>& items) {
    return copy(std::span<const T>(items));
  }
  std::string_view copy(std::string_view text) {
    return {copy(std::span<const char>(text.data(), text.size())).data(), text.size()};
  }
  template <class T>
  T* make(const T& item) {
    return std::construct_at(static_cast<T*>(allocate_bytes<T>(1)), item);
  }

  [[nodiscard]] Mark mark() const { return at_; }
  // Frees, for reuse, all that was allocated since the mark.
  void rewind(Mark mark) { at_ = mark; }

 private:
  struct Chunk {
    std::unique_ptr<std::byte[]> bytes;
    size_t size;
  };
  static constexpr size_t kAlignment = 8;

  template <class T>
  void* allocate_bytes(size_t count) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= kAlignment);
    const size_t size = (count * sizeof(T) + kAlignment - 1) & ~(kAlignment - 1);  // NOLINT(bugprone-sizeof-expression)
    if (chunks_.empty() || size > chunks_[at_.chunk].size - at_.used) next_chunk(size);
    void* first = chunks_[at_.chunk].bytes.get() + at_.used;
    at_.used += size;
    return first;
  }
  void next_chunk(size_t size);

  std::vector<Chunk> chunks_;
  Mark at_;
};

}  // namespace symshape::core
