#include "core/infer/aliases.hpp"

#include <algorithm>

namespace symshape::core {

Aliases::Aliases(const Graph& graph) : graph_(graph) {
  if (std::ranges::all_of(graph.nodes, [](const Node& node) { return node.overwrites.empty(); })) return;
  members_.reserve(graph.values.size());
  for (ValueId id = 0; id < graph.values.size(); ++id) members_.push_back({first_version(graph, id)});
  for (const auto& [a, b] : graph.aliases) join(a, b);
}

Aliases::Member& Aliases::root(ValueId id) {
  while (members_[id].parent != id) id = members_[id].parent = members_[members_[id].parent].parent;
  return members_[id];
}

void Aliases::join(ValueId a, ValueId b) {
  if (members_.empty()) return;
  Member &absorbed = root(a), &kept = root(b);
  if (&absorbed == &kept) return;
  if (absorbed.latest.time > 0) ++late_joins_;
  add(kept, absorbed.latest);
  kept.latest_other = std::max(kept.latest_other, absorbed.latest_other);
  absorbed.parent = kept.parent;
}

void Aliases::add(Member& root, Write write) {
  if (write.time > root.latest.time) std::swap(write, root.latest);
  if (write.variable != root.latest.variable) root.latest_other = std::max(root.latest_other, write.time);
}

void Aliases::note_writes(const Node& node) {
  if (node.overwrites.empty()) return;
  std::vector<ValueId> renewed;
  for (const ValueId result : node.results) {
    if (result != kNoValue) renewed.push_back(first_version(graph_, result));
  }
  std::ranges::sort(renewed);
  for (const ValueId id : node.overwrites) {
    const ValueId variable = first_version(graph_, id);
    add(root(id), {++writes_, std::ranges::binary_search(renewed, variable) ? variable : kNoValue});
  }
}

bool Aliases::is_stale(ValueId id) {
  if (writes_ == 0) return false;
  const Member& set = root(id);
  const bool is_own = set.latest.variable == first_version(graph_, id);
  return (is_own ? set.latest_other : set.latest.time) > members_[id].defined_at;
}

}  // namespace symshape::core
