// Hands inference the packs' rules for one graph.
#include <algorithm>

#include "core/abi/op_call.hpp"
#include "core/abi/rule_table.hpp"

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
    }
  }

  [[nodiscard]] std::string_view pack_of(OpTypeId type) const override {
    return entries_[type].pack != nullptr ? entries_[type].pack->name : std::string_view();
  }
  bool apply(Walk& walk, Site& site, std::span<const Value*> results, Passes& passes) const override {
    const RuleEntry& entry = entries_[walk.context().graph().nodes[site.node].type];
    return symshape_op(walk, entry, site, results, passes).run() == SYMSHAPE_DONE;
  }

 private:
  const PackInfo* kept(const PackInfo& pack) {
    const auto found = std::ranges::find(packs_, pack.descriptor, &PackInfo::descriptor);
    return found != packs_.end() ? &*found : &packs_.emplace_back(pack);
  }

  std::deque<PackInfo> packs_;
  std::vector<RuleEntry> entries_;  // by OpTypeId
};

}  // namespace

std::shared_ptr<const Rules> RuleTable::rules_for(const Graph& graph) const {
  return std::make_shared<PackRules>(*this, graph);
}

}  // namespace symshape::core
