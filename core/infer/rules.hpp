// What inference asks of rules. core/abi answers with those of the loaded packs.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "core/graph/graph.hpp"

namespace symshape::core {

class Walk;
struct Passes;
struct Site;
struct Value;

// The rules for one graph's ops. Constant, so any number of threads may apply them.
class Rules {
 public:
  virtual ~Rules() = default;

  // The name of the pack that serves an op; empty if none does.
  [[nodiscard]] virtual std::string_view pack_of(OpTypeId type) const = 0;
  // For an op that none serves: a rule of nearly its name, as "pack 'a' has one for 'b'". Safe to print; often empty.
  [[nodiscard]] virtual std::string_view near_miss(OpTypeId type) const = 0;
  // Whether its pack says that it costs nothing, unless its rule states otherwise.
  [[nodiscard]] virtual bool has_no_products(OpTypeId /*type*/) const { return false; }
  // Sets the results of an op that a pack serves. False if its rule left it open. Throws whatever made it fail.
  virtual bool apply(Walk& walk, Site& site, std::span<const Value*> results, Passes& passes) const = 0;
};

class RuleSource {
 public:
  // The result does not refer to this source.
  [[nodiscard]] virtual std::shared_ptr<const Rules> rules_for(const Graph& graph) const = 0;

 protected:
  ~RuleSource() = default;
};

}  // namespace symshape::core
