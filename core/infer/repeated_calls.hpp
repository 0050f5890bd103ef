// Remembers what rules gave, since a model repeats its layers: the same op on the same operands under the same facts
// gives the same results. A call is kept only if its results and views are all that it left behind.
#pragma once

#include <array>
#include <vector>

#include "core/infer/context.hpp"

namespace symshape::core {

class Walk;

class RepeatedCalls {
 public:
  // `call` runs a rule whose answer rests on nothing but what it reads from the host, and says whether that is done.
  template <class Call>
  bool apply(Walk& walk, ShapeContext& context, const Site& site, std::span<const Value*> results, Call call) {
    if (!may_repeat(context, site)) return call();
    Entry& entry = place_of(context, site);
    if (replay(entry, walk, context, site, results)) return true;
    const Footprint before = footprint(context);
    views_.clear();
    const bool is_done = call();
    if (is_done && footprint(context) == before) record(entry, context, site, results);
    return is_done;
  }
  void note_view(View view) { views_.push_back(view); }

 private:
  static constexpr size_t kNoView = SIZE_MAX;
  static constexpr uint64_t kAnyEpoch = UINT64_MAX;  // of a call in which no symbol has a part
  struct Entry {
    uint64_t epoch = 0;  // of the facts; none has 0
    NodeId node = kNoNode;
    const Value* const* values = nullptr;  // its operands, then its results
    size_t viewed = kNoView;               // the operand of which its first result is a view
  };
  // Grows with all else that a call can do.
  using Footprint = std::array<uint64_t, 2>;

  static bool may_repeat(ShapeContext& context, const Site& site);
  static Footprint footprint(ShapeContext& context);
  Entry& place_of(ShapeContext& context, const Site& site);
  static bool replay(const Entry& entry, Walk& walk, ShapeContext& context, const Site& site,
                     std::span<const Value*> results);
  void record(Entry& entry, ShapeContext& context, const Site& site, std::span<const Value*> results);

  std::vector<Entry> entries_;  // a later call takes the place of one with its hash
  std::vector<View> views_;     // of the call that is under way
  Arena arena_;
};

}  // namespace symshape::core
