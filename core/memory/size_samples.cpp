#include "core/memory/size_samples.hpp"

#include <algorithm>
#include <bit>
#include <random>
#include <set>
#include <unordered_map>

#include "core/queries/size_space.hpp"

namespace symshape::core {
namespace {

constexpr size_t kMostSamples = 256;
constexpr size_t kFewestSamples = 4;
constexpr size_t kSampledCells = 1'000'000;  // in all the samples together

class SizeSampler {
 public:
  SizeSampler(const Analysis& analysis, const BlockSizes& sizes)
      : analysis_(analysis), sizes_(sizes), evaluator_(analysis, analysis.algebra) {
    for (const BlockSizes::Formula& formula : sizes.formulas) {
      dims_.emplace_back();
      for (const Expr dim : formula.dims) dims_.back().push_back(evaluator_.add(dim));
    }
    if (evaluator_.parameters().empty()) return;
    for (const auto [symbol, slot] : evaluator_.parameters()) symbol_in_.emplace(slot, symbol);
    Algebra algebra(analysis.algebra);
    hull_ = SizeSpace(analysis, algebra).hull();
  }

  std::vector<std::vector<int64_t>> sample(int64_t alignment) && {
    const size_t affordable =
        kSampledCells / (evaluator_.program().cell_count() + dims_.size() + sizes_.of_blocks.size() / 4);
    const size_t count = hull_.empty() ? 1 : std::clamp(affordable, kFewestSamples, kMostSamples);
    std::vector<std::vector<int64_t>> samples;
    std::set<std::vector<int64_t>> seen;
    for (size_t i = 0; i < count; ++i) {
      settle_near(draw(/*at_stated_limits=*/i == 0));
      std::vector<int64_t> room{0};
      for (size_t formula = 1; formula < dims_.size(); ++formula) {
        const int64_t bytes = block_bytes(sizes_.formulas[formula].bits, dims_[formula], evaluator_.cells().data());
        // A block that is empty here must still get a sensible place.
        room.push_back(std::max(padded_bytes(bytes, alignment), alignment));
      }
      if (seen.insert(room).second) samples.push_back(std::move(room));
    }
    return samples;
  }

 private:
  [[nodiscard]] Interval within_range(SymbolId id, int64_t size) const {
    return point_at(std::max(std::min(size, hull_[id].upper), hull_[id].lower));
  }
  [[nodiscard]] bool is_batch(SymbolId id) const {
    const Symbol& symbol = analysis_.symbols[id];
    return symbol.position == 0 && analysis_.inputs[symbol.input]->dims.size() > 1;
  }

  // Evenly on a log scale. A batch is mostly small, and the other sizes are often alike, as an image's sides are.
  Box draw(bool at_stated_limits) {
    const uint32_t scale = random_() % 8 == 0 ? random_() % 18 : 2 + random_() % 9;
    const bool are_alike = random_() % 3 == 0;
    Box box;
    for (SymbolId id = 0; id < hull_.size(); ++id) {
      uint32_t bits = are_alike ? scale : random_() % (scale + 2);
      if (is_batch(id) && random_() % 4 != 0) bits = random_() % 3;
      const bool is_at_limit = at_stated_limits && analysis_.symbols[id].is_stated && hull_[id].has_upper();
      box.push_back(within_range(id, is_at_limit ? hull_[id].upper : (1U << bits) + random_() % (1U << bits)));
    }
    return box;
  }

  // Leaves the cells at sizes like these at which the formulas have values, if a few steps find some.
  void settle_near(Box box) {
    constexpr int kRepairs = 3;
    for (const bool is_rounded : {false, true}) {
      for (SymbolId id = 0; is_rounded && id < box.size(); ++id) {
        if (box[id].lower > 0) box[id] = within_range(id, std::bit_floor(static_cast<uint64_t>(box[id].lower)));
      }
      evaluator_.run(box);
      for (int i = 0; i < kRepairs && match_broadcasts(box); ++i) evaluator_.run(box);
      if (std::ranges::count(evaluator_.cells(), kUndefined) == 0) return;
    }
  }

  // Sets each input size that is broadcast to the size that it meets, and says whether any changed.
  bool match_broadcasts(Box& box) const {
    const Program& program = evaluator_.program();
    bool has_changed = false;
    for (const Program::Step& step : program.steps()) {
      if (step.kind != Kind::broadcast) continue;
      const std::span operands = std::span(program.operands()).subspan(step.first, step.count);
      const auto leads = [&](Program::Operand operand) {
        const auto symbol = symbol_in_.find(operand.slot);
        return symbol == symbol_in_.end() ? -1 : int64_t{symbol->second};
      };
      const Interval size = evaluator_[std::ranges::min(operands, {}, leads).slot];
      for (const Program::Operand operand : operands) {
        const int64_t id = leads(operand);
        if (id < 0 || !size.is_point() || box[id] == within_range(id, size.lower)) continue;
        box[id] = within_range(id, size.lower);
        has_changed = true;
      }
    }
    return has_changed;
  }

  const Analysis& analysis_;
  const BlockSizes& sizes_;
  Evaluator evaluator_;
  std::vector<std::vector<Slot>> dims_;  // by formula
  std::unordered_map<Slot, SymbolId> symbol_in_;
  Box hull_;  // empty if no formula depends on an input
  std::mt19937 random_;
};

}  // namespace

std::vector<std::vector<int64_t>> sampled_room(const Analysis& analysis, const BlockSizes& sizes, int64_t alignment) {
  return SizeSampler(analysis, sizes).sample(alignment);
}

}  // namespace symshape::core
