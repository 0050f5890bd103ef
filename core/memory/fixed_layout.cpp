#include "core/memory/fixed_layout.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/limits.hpp"
#include "core/infer/infer.hpp"
#include "core/memory/packing.hpp"
#include "core/queries/guard_reach.hpp"

namespace symshape::core {
namespace {

constexpr int64_t kLayoutPlacements = 1'000'000;  // of blocks, in all the passes
constexpr int64_t kLeastLayoutPasses = 6;
constexpr int64_t kMostLayoutPasses = 600;

class GreatestSizes {
 public:
  explicit GreatestSizes(const Analysis& analysis)
      : analysis_(analysis), algebra_(analysis.algebra), space_(analysis, algebra_) {
    const Sought valid = space_.smallest(space_.hull());
    if (!valid.sizes && valid.is_settled) {
      throw Error(Fault::cannot_run, "no sizes in these ranges meet the model's conditions", Remedy::state_range);
    }
  }

  // As block_bytes gives them, for each formula.
  std::vector<int64_t> of(const BlockSizes& sizes) {
    // Intervals bound them all at once, and a search tightens that while there is work to spare.
    Evaluator evaluator = space_.evaluator();
    std::vector<std::vector<Slot>> dims;
    for (const BlockSizes::Formula& formula : sizes.formulas) dims.push_back(slots_of(formula, evaluator));
    evaluator.run(space_.hull());
    std::vector<int64_t> bytes{kLeftToRuntime};
    for (size_t i = 1; i < dims.size(); ++i) {
      bytes.push_back(block_bytes(sizes.formulas[i].bits, dims[i], evaluator.cells().data()));
      if (!dims[i].empty() && space_.work_done() < kRangeSteps) bytes[i] = tightened(sizes.formulas[i], bytes[i]);
      if (bytes[i] < 0) refuse_if_unlimited(sizes.formulas[i]);
    }
    const GuardReach reach = guard_reach(space_, space_.hull(), analysis_.guards);
    if (!reach.passed.empty()) throw Error(Fault::bad_argument, reach.passed[0], Remedy::state_range);
    return bytes;
  }

 private:
  static std::vector<Slot> slots_of(const BlockSizes::Formula& formula, Evaluator& evaluator) {
    std::vector<Slot> slots;
    for (const Expr dim : formula.dims) slots.push_back(evaluator.add(dim));
    return slots;
  }

  int64_t tightened(const BlockSizes::Formula& formula, int64_t bound) {
    Evaluator evaluator = space_.evaluator();
    const std::vector<Slot> dims = slots_of(formula, evaluator);
    const auto read = [&] {
      const int64_t bytes = block_bytes(formula.bits, dims, evaluator.cells().data());
      if (bytes < 0 || bytes == INT64_MAX) return Interval{0, INT64_MAX};
      return Interval{std::ranges::all_of(dims, [&](Slot dim) { return is_exact(evaluator[dim]); }) ? bytes : 0, bytes};
    };
    // A search stops short of a range without an end, so it proves nothing there.
    const auto has_end = [](Interval range) { return range.has_lower() && range.has_upper(); };
    const auto is_limited = [&](Compiler::Parameter each) { return has_end(space_.hull()[each.symbol]); };
    const std::optional<Extreme> found = space_.extreme(Goal::greatest, {evaluator, read}, space_.hull());
    if (!found || found->bound == INT64_MAX || !std::ranges::all_of(evaluator.parameters(), is_limited)) return bound;
    return bound < 0 ? found->bound : std::min(bound, found->bound);
  }

  void refuse_if_unlimited(const BlockSizes::Formula& formula) const {
    const auto is_unlimited = [&](SymbolId id) {
      return analysis_.symbols[id].role == Symbol::Role::input_size && !space_.hull()[id].has_upper();
    };
    const auto has_unlimited = [&](Expr dim) { return std::ranges::any_of(algebra_.symbols_in(dim), is_unlimited); };
    if (std::ranges::none_of(formula.dims, has_unlimited)) return;
    std::vector<SymbolId> unlimited;
    for (SymbolId id = 0; id < space_.hull().size(); ++id) {
      if (is_unlimited(id)) unlimited.push_back(id);
    }
    refuse_unlimited(analysis_, "one layout for all requests needs a limit on every size", unlimited);
  }

  const Analysis& analysis_;
  Algebra algebra_;
  SizeSpace space_;
};

}  // namespace

ArenaLayout fixed_layout(const Analysis& analysis, int64_t alignment) {
  // A plan takes sizes of 0 too.
  const std::unique_ptr<const Analysis> from_zero = infer_from_zero(analysis);
  const Timeline timeline = timeline_of(analysis, from_zero.get());
  const Blocks blocks(timeline);
  const Analysis& widest = from_zero ? *from_zero : analysis;
  const BlockSizes sizes(widest, timeline, blocks);
  const std::vector<int64_t> greatest = GreatestSizes(widest).of(sizes);
  if (from_zero && !keeps_views(analysis, widest)) {
    throw Error(Fault::bad_argument, "an op's result is a view only while no size is 0", Remedy::state_range);
  }

  ArenaLayout layout{{.is_complete = blocks.is_complete()}, {}, {}};
  std::vector<int64_t> room;
  for (const uint32_t formula : sizes.of_blocks) {
    room.push_back(padded_bytes(greatest[formula], alignment));
    layout.is_complete &= greatest[formula] >= 0 || !sizes.formulas[formula].is_read;
  }
  const int64_t passes = std::clamp(kLayoutPlacements / (blocks.count() + 1), kLeastLayoutPasses, kMostLayoutPasses);
  const Packing packing = pack_blocks(blocks, room, 0, static_cast<int>(passes));
  if (packing.height == INT64_MAX) {
    throw Error(Fault::bad_argument, "the arena's bytes do not fit in 64 bits", Remedy::state_range);
  }
  layout.bytes = packing.height;
  layout.live_bytes = blocks.live_peak(room);
  for (const BlockId block : blocks.of_values()) {
    const bool is_placed = block < blocks.count() && greatest[sizes.of_blocks[block]] >= 0;
    layout.offsets.push_back(is_placed                  ? packing.offsets[block]
                             : block == Blocks::kNoRoom ? kNeedsNoRoom
                                                        : kLeftToRuntime);
    layout.sizes.push_back(is_placed ? greatest[sizes.of_blocks[block]] : 0);
  }
  return layout;
}

}  // namespace symshape::core
