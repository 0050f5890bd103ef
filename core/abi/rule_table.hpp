// The rules that the loaded packs registered. Any number of threads may read it while none adds to it.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <span>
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
  std::shared_ptr<const void>
      owner{};  // of the descriptor and the rules' data, unless they last as long as the process
};

// "pack 'unary' (/usr/lib/symshape/packs/unary.so)". Safe to print.
std::string pack_label(const PackInfo& pack);

// What a rule is told when it serves an op that it was not written for.
struct RuleAlias {
  std::string op;
  std::optional<int64_t> version;  // none for the op's own
  uint32_t abi_version;            // of the pack that the rule is from
};

struct RuleEntry {
  std::string_view op;
  symshape_rule rule;
  const void* data;
  const PackInfo* pack;
  bool replaces;
  const RuleAlias* alias = nullptr;
  bool has_no_products = false;
};

class RuleTable final : public RuleSource {
 public:
  // Registers all of a pack's rules, or throws Error and registers none. A pack that is already here is skipped.
  // Of two rules for one op, a user's wins over a built-in one and a replacement over both, in whichever order they
  // load. Two of equal standing clash.
  void add_pack(const symshape_pack& descriptor, const std::string& location, bool is_built_in = false);
  // Likewise, for a pack that the host has made and so need not ask. The ops' names must last as long as the table.
  void add_rules(const PackInfo& pack, std::span<const RuleEntry> rules);

  [[nodiscard]] const std::deque<PackInfo>& packs() const { return packs_; }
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
