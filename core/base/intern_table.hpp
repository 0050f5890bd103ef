// A hash set of ids, for interning objects that are stored elsewhere.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace symshape::core {

inline uint64_t mix_hash(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * 0x9e3779b97f4a7c15ULL;
  return hash ^ (hash >> 32U);
}

class InternTable {
 public:
  // The id of the object that `matches`, or else the id that `add` gives to a new one. `add` must not use this table.
  template <class Matches, class Add>
  uint32_t find_or_add(uint64_t full_hash, Matches matches, Add add) {
    if (2 * used_ >= slots_.size()) grow();
    const auto hash = static_cast<uint32_t>(full_hash);
    const size_t mask = slots_.size() - 1;
    size_t at = hash & mask;
    for (; slots_[at].id != kEmpty; at = (at + 1) & mask) {
      if (slots_[at].hash == hash && matches(slots_[at].id)) return slots_[at].id;
    }
    slots_[at] = {hash, add()};
    ++used_;
    return slots_[at].id;
  }

 private:
  static constexpr uint32_t kEmpty = UINT32_MAX;
  struct Slot {
    uint32_t hash = 0;
    uint32_t id = kEmpty;
  };

  void grow() {
    const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(slots_.empty() ? 256 : 2 * slots_.size()));
    const size_t mask = slots_.size() - 1;
    for (const Slot slot : old) {
      if (slot.id == kEmpty) continue;
      size_t at = slot.hash & mask;
      while (slots_[at].id != kEmpty) at = (at + 1) & mask;
      slots_[at] = slot;
    }
  }

  std::vector<Slot> slots_;
  size_t used_ = 0;
};

}  // namespace symshape::core
