#include "core/infer/repeated_calls.hpp"

#include <algorithm>
#include <bit>

#include "core/graph/equality.hpp"
#include "core/infer/walk.hpp"

namespace symshape::core {
namespace {

bool has_derivation(const Analysis& analysis, std::span<const ValueId> ids) {
  return std::ranges::any_of(ids,
                             [&](ValueId id) { return id != kNoValue && analysis.derivation_of[id] != kNoDerivation; });
}

bool has_no_symbol(const Algebra& algebra, const Value* value) {
  const auto is_number = [&](Expr e) { return algebra.sole_symbol(e) == Algebra::kNoSymbol; };
  return value == nullptr ||
         (value->items.empty() && value->cases.empty() && std::ranges::all_of(value->dims, is_number) &&
          std::ranges::all_of(value->elements, is_number, &Element::value));
}

}  // namespace

// Two tensors of one shape are one Value, but their derivations tell them apart.
bool RepeatedCalls::may_repeat(ShapeContext& context, const Site& site) {
  const Node& node = context.graph().nodes[site.node];
  return !site.assumed && node.regions.empty() && !context.analysis().options.counts_costs &&
         !has_derivation(context.analysis(), node.operands);
}

RepeatedCalls::Footprint RepeatedCalls::footprint(ShapeContext& context) {
  const Analysis& analysis = context.analysis();
  return {context.solver().epoch(), analysis.symbols.size() + analysis.requirements.size() + analysis.doubts.size() +
                                        analysis.duties.size() + analysis.derivations.size() +
                                        analysis.warnings.size() + context.guards().uses()};
}

RepeatedCalls::Entry& RepeatedCalls::place_of(ShapeContext& context, const Site& site) {
  constexpr size_t kMostEntries = 4'096;
  if (entries_.empty()) entries_.resize(std::min(std::bit_ceil(context.graph().nodes.size()), kMostEntries));
  const Node& node = context.graph().nodes[site.node];
  uint64_t hash = mix_hash(hash_of(node.attributes), node.type);
  for (const Value* operand : site.operands) hash = mix_hash(hash, operand->id);
  return entries_[hash & (entries_.size() - 1)];
}

bool RepeatedCalls::replay(const Entry& entry, Walk& walk, ShapeContext& context, const Site& site,
                           std::span<const Value*> results) {
  if (entry.epoch != kAnyEpoch && (entry.epoch != context.solver().epoch() || context.region_depth > 0)) return false;
  const Node &node = context.graph().nodes[site.node], &earlier = context.graph().nodes[entry.node];
  const auto is_omitted = [](ValueId id) { return id == kNoValue; };
  if (node.type != earlier.type ||
      !std::ranges::equal(site.operands, std::span(entry.values, earlier.operands.size())) ||
      !std::ranges::equal(node.results, earlier.results, {}, is_omitted, is_omitted) ||
      !std::ranges::equal(node.attributes, earlier.attributes, same_attribute)) {
    return false;
  }
  if (entry.viewed != kNoView && node.operands[entry.viewed] == kNoValue) return false;
  std::copy_n(entry.values + site.operands.size(), results.size(), results.begin());
  for (const ValueId id : node.results) {
    if (id != kNoValue) context.analysis().derivation_of[id] = kNoDerivation;
  }
  if (entry.viewed != kNoView) walk.add_view(node.results[0], node.operands[entry.viewed]);
  return true;
}

void RepeatedCalls::record(Entry& entry, ShapeContext& context, const Site& site, std::span<const Value*> results) {
  const Node& node = context.graph().nodes[site.node];
  const auto is_fixed = [&](const Value* value) { return has_no_symbol(context.algebra(), value); };
  const bool holds_always = std::ranges::all_of(site.operands, is_fixed) && std::ranges::all_of(results, is_fixed);
  // A region logs its conditions otherwise than the main graph does.
  if (!holds_always && context.region_depth > 0) return;
  if (views_.size() > 1 || has_derivation(context.analysis(), node.results)) return;
  size_t viewed = kNoView;
  if (!views_.empty()) {
    const auto [view, operand] = views_[0];
    if (view != node.results[0] || std::ranges::count(node.operands, operand) != 1) return;
    viewed = std::ranges::find(node.operands, operand) - node.operands.begin();
  }
  const std::span<const Value*> values = arena_.allocate<const Value*>(site.operands.size() + results.size());
  std::ranges::copy(results, std::ranges::copy(site.operands, values.begin()).out);
  entry = {holds_always ? kAnyEpoch : context.solver().epoch(), site.node, values.data(), viewed};
}

}  // namespace symshape::core
