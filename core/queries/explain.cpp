#include "core/queries/explain.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <unordered_map>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/infer/origins.hpp"

namespace symshape::core {
namespace {

// Walks from a value towards the inputs, along each op's origins.
class SizeTracer {
 public:
  explicit SizeTracer(const Analysis& analysis) : analysis_(analysis), graph_(*analysis.graph), origins_(analysis) {
    for (NodeId node = 0; node < graph_.nodes.size(); ++node) {
      for (const RegionId region : graph_.nodes[node].regions) {
        for (const ValueId argument : graph_.regions[region].arguments) owners_.emplace(argument, node);
      }
    }
  }

  DimensionHistory history(SizePlace start) {
    DimensionHistory history{start.size, {}, {}};
    for (const SymbolId symbol : analysis_.algebra.symbols_in(start.size)) {
      if (analysis_.symbols[symbol].role == Symbol::Role::open) history.open.push_back(symbol);
    }
    // Breadth first, so that a change is found before those that it rests on.
    std::vector<SizePlace> places{start};
    std::set<Expr> followed{start.size};
    for (size_t next = 0; next < places.size(); ++next) {
      SizePlace place = places[next];
      std::vector<SizePlace> from = sources(place);
      while (const SizePlace* same = passed_on(place, from)) from = sources(place = *same);
      SizeChange change{maker(place.value), place.value, place.size, {}};
      for (const SizePlace source : from) {
        if (std::ranges::count(change.from, source.size) == 0) change.from.push_back(source.size);
        if (followed.insert(source.size).second) places.push_back(source);
      }
      history.changes.push_back(std::move(change));
    }
    std::ranges::reverse(history.changes);
    std::ranges::stable_sort(history.changes, {}, [&](const SizeChange& change) { return position(change.value); });
    return history;
  }

  [[nodiscard]] NodeId rank_lost_at(ValueId value) const {
    for (;;) {
      const std::vector<ValueId> before = predecessors(value);
      const auto unranked = std::ranges::find_if(before, [&](ValueId id) { return lacks_rank(*analysis_.values[id]); });
      if (unranked == before.end()) return maker(value);
      value = *unranked;
    }
  }

  static bool lacks_rank(const Value& value) {
    return value.kind == Value::Kind::unknown || (value.kind == Value::Kind::tensor && !value.has_rank);
  }

 private:
  [[nodiscard]] bool is_fixed(Expr size) const { return analysis_.algebra.as_constant(size).has_value(); }

  [[nodiscard]] NodeId maker(ValueId value) const {
    const auto owner = owners_.find(value);
    return owner == owners_.end() ? graph_.values[value].producer : owner->second;
  }

  [[nodiscard]] int64_t position(ValueId value) const { return maker(value) == kNoNode ? -1 : int64_t{maker(value)}; }

  [[nodiscard]] std::vector<ValueId> predecessors(ValueId value) const {
    if (maker(value) == kNoNode) return {};
    const Node& node = graph_.nodes[maker(value)];
    std::vector<ValueId> found(node.operands.begin(), node.operands.end());
    if (!owners_.contains(value)) {
      for (const RegionId region : node.regions) {
        found.insert(found.end(), graph_.regions[region].yields.begin(), graph_.regions[region].yields.end());
      }
    }
    std::erase(found, kNoValue);
    return found;
  }

  // The earliest source that the op left unchanged, if there is one.
  [[nodiscard]] const SizePlace* passed_on(SizePlace place, std::span<const SizePlace> from) const {
    const SizePlace* best = nullptr;
    for (const SizePlace& source : from) {
      if (source.size == place.size && (best == nullptr || position(source.value) < position(best->value)))
        best = &source;
    }
    return best;
  }

  std::vector<SizePlace> sources(SizePlace place) {
    if (std::optional<std::vector<SizePlace>> known = origins_.of(place)) return *std::move(known);
    if (is_fixed(place.size)) return {};
    // A branch or loop has no one origin. Its symbols still come from somewhere: from a few of the sizes that it takes.
    std::vector<SizePlace> before;
    for (const ValueId id : predecessors(place.value)) {
      std::ranges::copy(places_in(analysis_.algebra, id, *analysis_.values[id]), std::back_inserter(before));
    }
    if (const SizePlace* same = passed_on(place, before)) return {*same};
    std::vector<SymbolId> unexplained = analysis_.algebra.symbols_in(place.size);
    std::vector<SizePlace> found;
    for (const SizePlace earlier : before) {
      const std::vector<SymbolId> symbols = analysis_.algebra.symbols_in(earlier.size);
      const auto is_explained = [&](SymbolId symbol) { return std::ranges::binary_search(symbols, symbol); };
      if (std::erase_if(unexplained, is_explained) > 0) found.push_back(earlier);
    }
    return found;
  }

  const Analysis& analysis_;
  const Graph& graph_;
  Origins origins_;
  std::unordered_map<ValueId, NodeId> owners_;  // of regions' arguments
};

}  // namespace

ValueId find_value(const Graph& graph, std::string_view name) {
  std::vector<std::string_view> names;
  for (const std::vector<Port>* ports : {&graph.outputs, &graph.inputs}) {
    for (const Port& port : *ports) {
      if (port.name == name) return port.value;
      if (port.name != graph.values[port.value].name) names.push_back(port.name);
    }
  }
  for (ValueId id = 0; id < graph.values.size(); ++id) {
    if (graph.values[id].name.empty()) continue;
    if (graph.values[id].name == name) return id;
    names.push_back(graph.values[id].name);
  }
  throw Error(Fault::bad_argument, "no value is named " + in_quotes(name) + suggestions(name, names));
}

namespace {

// The value of this name, or else the one that brings in the symbol of this name.
ValueId value_to_explain(const Analysis& analysis, std::string_view name) {
  const Graph& graph = *analysis.graph;
  const auto named = std::ranges::find(analysis.symbol_names, name);
  if (named == analysis.symbol_names.end() || std::ranges::count(graph.values, name, &ValueSlot::name) > 0) {
    return find_value(graph, name);
  }
  const auto id = static_cast<SymbolId>(named - analysis.symbol_names.begin());
  const Symbol& symbol = analysis.symbols[id];
  if (symbol.role != Symbol::Role::open) return graph.inputs[symbol.input].value;
  const auto has_it = [&](Expr dim) { return std::ranges::binary_search(analysis.algebra.symbols_in(dim), id); };
  for (ValueId value = 0; value < graph.values.size(); ++value) {
    if (std::ranges::any_of(analysis.values[value]->dims, has_it)) return value;
  }
  const std::span<const ValueId> results =
      symbol.origin == kNoNode ? std::span<const ValueId>() : graph.nodes[symbol.origin].results;
  const auto result = std::ranges::find_if(results, [](ValueId value) { return value != kNoValue; });
  return result == results.end() ? find_value(graph, name) : *result;
}

}  // namespace

Explanation explain(const Analysis& analysis, std::string_view name) {
  Explanation explanation{value_to_explain(analysis, name), {}, {}};
  const Value& value = *analysis.values[explanation.value];
  SizeTracer tracer(analysis);
  if (SizeTracer::lacks_rank(value)) explanation.rank_lost_at = tracer.rank_lost_at(explanation.value);

  std::set<Expr> listed;
  for (const SizePlace place : places_in(analysis.algebra, explanation.value, value)) {
    if (place.is_element) continue;
    if (value.kind == Value::Kind::tensor) {
      explanation.dims.push_back(tracer.history(place));
    } else if (!analysis.algebra.as_constant(place.size) && listed.insert(place.size).second) {
      explanation.items.push_back(tracer.history(place));
    }
  }
  return explanation;
}

}  // namespace symshape::core
