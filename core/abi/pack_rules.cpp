// Hands inference the packs' rules for one graph.
#include <algorithm>
#include <map>
#include <string>

#include "core/abi/op_call.hpp"
#include "core/abi/rule_table.hpp"
#include "core/base/text.hpp"

namespace symshape::core {
namespace {

class PackRules final : public Rules {
 public:
  PackRules(const RuleTable& table, const Graph& graph) {
    entries_.reserve(graph.op_types.size());
    for (const OpType& type : graph.op_types) {
      const RuleEntry* found = table.find(type.name);
      RuleEntry& entry = entries_.emplace_back(found != nullptr ? *found : RuleEntry{});
      entry.op = type.name;
      if (found != nullptr) entry.pack = kept(*found->pack);
      // Each search reads the whole table, and a file may have any number of unknown ops.
      if (found == nullptr && near_misses_.size() < kMostSearches) {
        near_misses_[static_cast<OpTypeId>(entries_.size() - 1)] = described(table.find_near(type.name, graph));
      }
    }
  }

  [[nodiscard]] std::string_view pack_of(OpTypeId type) const override {
    return entries_[type].pack != nullptr ? entries_[type].pack->name : std::string_view();
  }
  [[nodiscard]] std::string_view near_miss(OpTypeId type) const override {
    const auto found = near_misses_.find(type);
    return found != near_misses_.end() ? found->second : std::string_view();
  }
  [[nodiscard]] bool has_no_products(OpTypeId type) const override { return entries_[type].has_no_products; }
  bool apply(Walk& walk, Site& site, std::span<const Value*> results, Passes& passes) const override {
    const RuleEntry& entry = entries_[walk.context().graph().nodes[site.node].type];
    const auto call = [&] { return symshape_op(walk, entry, site, results, passes).run() == SYMSHAPE_DONE; };
    // A user's rule may keep state of its own.
    return entry.pack->is_built_in ? walk.repeated_calls().apply(walk, walk.context(), site, results, call) : call();
  }

 private:
  static constexpr size_t kMostSearches = 64;

  static std::string described(const RuleEntry* rule) {
    return rule == nullptr ? "" : "pack " + in_quotes(rule->pack->name) + " has one for " + in_quotes(rule->op);
  }
  const PackInfo* kept(const PackInfo& pack) {
    const auto found = std::ranges::find(packs_, pack.descriptor, &PackInfo::descriptor);
    return found != packs_.end() ? &*found : &packs_.emplace_back(pack);
  }

  std::deque<PackInfo> packs_;
  std::vector<RuleEntry> entries_;  // by OpTypeId
  std::map<OpTypeId, std::string> near_misses_;
};

}  // namespace

std::shared_ptr<const Rules> RuleTable::rules_for(const Graph& graph) const {
  return std::make_shared<PackRules>(*this, graph);
}

}  // namespace symshape::core
