// The rules that the loaded packs registered. Any number of threads may read it while none adds to it.
#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/base/arena.hpp"
#include "core/infer/rules.hpp"
#include "symshape/pack.h"

namespace symshape::core {

struct PackInfo {
  std::string name;
  std::string location;  // its file, or empty if it is linked in
  const symshape_pack* descriptor;
  bool is_built_in = false;
};

// "pack 'unary' (/usr/lib/symshape/packs/unary.so)". Safe to print.
std::string pack_label(const PackInfo& pack);

struct RuleEntry {
  std::string_view op;
  symshape_rule rule;
  const void* data;
  const PackInfo* pack;
  bool replaces;
};

class RuleTable final : public RuleSource {
 public:
  // Registers all of a pack's rules, or throws Error and registers none. A pack that is already here is skipped.
  // Of two rules for one op, a user's wins over a built-in one and a replacement over both, in whichever order they
  // load. Two of equal standing clash.
  void add_pack(const symshape_pack& descriptor, const std::string& location, bool is_built_in = false);

  [[nodiscard]] const RuleEntry* find(std::string_view op) const;
  // For an op without a rule: one whose name is nearly the op's and that the graph does not use, or null.
  [[nodiscard]] const RuleEntry* find_near(std::string_view op, const Graph& graph) const;
  // Sorted by op.
  [[nodiscard]] std::vector<RuleEntry> entries() const;
  [[nodiscard]] std::shared_ptr<const Rules> rules_for(const Graph& graph) const override;

 private:
  Arena names_;
  std::deque<PackInfo> packs_;
  std::unordered_map<std::string_view, RuleEntry> rules_;
};

}  // namespace symshape::core
