#include "core/abi/rule_table.hpp"

#include <algorithm>
#include <cstddef>
#include <tuple>
#include <utility>

#include "core/abi/host_table.hpp"
#include "core/abi/near_names.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"

// Holds a pack's rules apart until all of them are known to be good.
struct symshape_registry {
  symshape::core::Arena& names;
  std::vector<symshape::core::RuleEntry> rules;
  std::string failure;
};

namespace symshape::core {
namespace {

symshape_outcome refuse_load(symshape_registry* registry, const char* message) {
  try {
    if (registry != nullptr && registry->failure.empty()) {
      registry->failure = message == nullptr || *message == '\0' ? "it gave no reason" : printable(message);
    }
  } catch (const std::bad_alloc&) {
    registry->failure = "no memory";
  }
  return SYMSHAPE_FAILED;
}

symshape_outcome add_rule(symshape_registry* registry, const char* op_name, symshape_rule rule, const void* data,
                          uint32_t flags) {
  if (registry == nullptr || !registry->failure.empty()) return SYMSHAPE_FAILED;
  if (op_name == nullptr || *op_name == '\0') return refuse_load(registry, "it added a rule without an op's name");
  if (rule == nullptr) return refuse_load(registry, "it added a null rule");
  if ((flags & ~(SYMSHAPE_RULE_REPLACES | SYMSHAPE_RULE_NO_PRODUCTS)) != 0)
    return refuse_load(registry, "it added a rule with unknown flags");
  try {
    registry->rules.push_back({registry->names.copy(std::string_view(op_name)), rule, data, nullptr,
                               (flags & SYMSHAPE_RULE_REPLACES) != 0, nullptr,
                               (flags & SYMSHAPE_RULE_NO_PRODUCTS) != 0});
    return SYMSHAPE_DONE;
  } catch (const std::bad_alloc&) {
    return refuse_load(registry, "no memory");
  }
}

[[noreturn]] void cannot_load(const PackInfo& pack, const std::string& cause) {
  throw Error(Fault::bad_pack, "cannot load " + pack_label(pack) + ": " + cause);
}

// Only the first two members may be read until they have been checked.
PackInfo checked_pack(const symshape_pack& descriptor, const std::string& location) {
  constexpr size_t kFirstSize = offsetof(symshape_pack, register_rules) + sizeof(symshape_pack::register_rules);
  PackInfo pack{"", location, &descriptor};
  if (descriptor.abi_version == 0 || descriptor.abi_version > SYMSHAPE_ABI_VERSION) {
    cannot_load(pack, "it was built for ABI version " + std::to_string(descriptor.abi_version) +
                          ", and this symshape has version " + std::to_string(SYMSHAPE_ABI_VERSION));
  }
  if (descriptor.size < kFirstSize) cannot_load(pack, "its descriptor is too short");
  if (descriptor.name == nullptr || *descriptor.name == '\0') cannot_load(pack, "its descriptor has no name");
  pack.name = descriptor.name;
  if (descriptor.register_rules == nullptr) cannot_load(pack, "its descriptor has no register_rules");
  return pack;
}

std::pair<bool, bool> standing(const RuleEntry& rule, const PackInfo& pack) {
  return {!pack.is_built_in, rule.replaces};
}

}  // namespace

void add_registry_functions(symshape_host& table) {
  table.add_rule = add_rule;
  table.refuse_load = refuse_load;
}

std::string pack_label(const PackInfo& pack) {
  const std::string place = pack.location.empty() ? "linked in" : printable(pack.location);
  return pack.name.empty() ? "pack (" + place + ")" : "pack " + in_quotes(pack.name) + " (" + place + ")";
}

void RuleTable::add_pack(const symshape_pack& descriptor, const std::string& location, bool is_built_in) {
  if (std::any_of(packs_.begin(), packs_.end(), [&](const PackInfo& each) { return each.descriptor == &descriptor; }))
    return;
  PackInfo pack = checked_pack(descriptor, location);
  pack.is_built_in = is_built_in;
  symshape_registry registry{names_, {}, {}};
  symshape_outcome outcome = SYMSHAPE_FAILED;
  try {
    outcome = descriptor.register_rules(&host_table(), &registry);
  } catch (...) {
    cannot_load(pack, "it let an exception cross the ABI");
  }
  if (!registry.failure.empty()) cannot_load(pack, registry.failure);
  if (outcome != SYMSHAPE_DONE) cannot_load(pack, "its registration failed without saying why");
  add_rules(pack, registry.rules);
}

void RuleTable::add_rules(const PackInfo& pack, std::span<const RuleEntry> rules) {
  std::unordered_map<std::string_view, RuleEntry> added(2 * rules.size());
  for (const RuleEntry& rule : rules) {
    const RuleEntry* rival = find(rule.op);
    if (rival != nullptr && standing(*rival, *rival->pack) == standing(rule, pack)) {
      cannot_load(pack,
                  in_quotes(rule.op) + " already has a rule in " + pack_label(*rival->pack) +
                      (rule.replaces ? ", which replaces it too" : "; register it as a replacement to take it over"));
    }
    if (rival != nullptr && standing(*rival, *rival->pack) > standing(rule, pack)) continue;
    if (!added.emplace(rule.op, rule).second) cannot_load(pack, "it registers " + in_quotes(rule.op) + " twice");
  }
  const PackInfo& kept = packs_.emplace_back(pack);
  for (auto& [op, rule] : added) {
    rule.pack = &kept;
    rules_.erase(op);
  }
  rules_.merge(added);
}

const RuleEntry* RuleTable::find(std::string_view op) const {
  const auto found = rules_.find(op);
  return found == rules_.end() ? nullptr : &found->second;
}

const RuleEntry* RuleTable::find_near(std::string_view op, const Graph& graph) const {
  const std::string_view type = without_domain(op);
  const auto order = [&](const RuleEntry& rule) {
    return std::tuple(rule.pack->is_built_in, !nearly_same(rule.op, op), rule.op);
  };
  const RuleEntry* best = nullptr;
  for (const auto& [name, rule] : rules_) {
    // Built-in names are spelt right, but an exporter may put their ops in a domain of its own.
    if (rule.pack->is_built_in ? without_domain(name) != type : !nearly_same(without_domain(name), type)) continue;
    if (std::ranges::find(graph.op_types, name, &OpType::name) != graph.op_types.end()) continue;
    if (best == nullptr || order(rule) < order(*best)) best = &rule;
  }
  return best;
}

std::vector<RuleEntry> RuleTable::entries() const {
  std::vector<RuleEntry> all;
  all.reserve(rules_.size());
  for (const auto& [op, rule] : rules_) all.push_back(rule);
  std::sort(all.begin(), all.end(), [](const RuleEntry& a, const RuleEntry& b) { return a.op < b.op; });
  return all;
}

}  // namespace symshape::core
