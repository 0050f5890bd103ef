#include "core/queries/explain.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace symshape::core {
namespace {

constexpr size_t kNoAxis = SIZE_MAX;

// A size as it stands in one value: as a dimension, an element, or in a list's item.
struct SizePlace {
  ValueId value;
  Expr size;
  size_t axis;  // counted from the last, as broadcasting aligns them
  bool is_element;
};

void collect_sizes(const Value& value, ValueId id, std::vector<SizePlace>& places) {
  for (size_t i = 0; i < value.dims.size(); ++i)
    places.push_back({id, value.dims[i], value.dims.size() - 1 - i, false});
  for (const Element& element : value.elements) {
    if (element.kind != SYMSHAPE_ELEMENT_UNKNOWN && element.kind != SYMSHAPE_ELEMENT_REAL) {
      places.push_back({id, element.value, kNoAxis, true});
    }
  }
  for (const Value* item : value.items) collect_sizes(*item, id, places);
}

// Walks from a value towards the inputs. The graph does not record which operand a size came from, so it goes by the
// formulas: an operand that has the same one passed it on, and otherwise the op made it from those that share its
// symbols.
class SizeTracer {
 public:
  explicit SizeTracer(const Analysis& analysis)
      : analysis_(analysis), graph_(*analysis.graph), is_weight_(graph_.values.size()) {
    for (const ValueId id : graph_.constants) is_weight_[id] = true;
    for (NodeId node = 0; node < graph_.nodes.size(); ++node) {
      for (const RegionId region : graph_.nodes[node].regions) {
        for (const ValueId argument : graph_.regions[region].arguments) owners_.emplace(argument, node);
      }
    }
  }

  [[nodiscard]] DimensionHistory history(SizePlace start) const {
    DimensionHistory history{start.size, {}, {}};
    for (const SymbolId symbol : analysis_.algebra.symbols_in(start.size)) {
      if (analysis_.symbols[symbol].role == Symbol::Role::open) history.open.push_back(symbol);
    }
    // Breadth first, so that a change is found before those that it rests on.
    std::vector<SizePlace> places{start};
    std::set<Expr> followed{start.size};
    for (size_t next = 0; next < places.size(); ++next) {
      const SizePlace place = first_appearance(places[next]);
      SizeChange change{maker(place.value), place.value, place.size, {}};
      for (const SizePlace source : sources(place)) {
        change.from.push_back(source.size);
        if (is_fixed(source.size) || followed.insert(source.size).second) places.push_back(source);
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

  // Weights agree with an activation's sizes more often than they set them, so they are left out.
  [[nodiscard]] std::vector<SizePlace> sizes_before(ValueId value) const {
    std::vector<SizePlace> places;
    for (const ValueId id : predecessors(value)) {
      if (!is_weight_[id]) collect_sizes(*analysis_.values[id], id, places);
    }
    return places;
  }

  // Equal numbers are often chance, so a fixed size is followed only along its own axis or through a change of layout.
  [[nodiscard]] bool passes_on(SizePlace earlier, SizePlace place, std::span<const SizePlace> all) const {
    if (earlier.size != place.size) return false;
    if (!is_fixed(place.size)) return true;
    if (earlier.is_element || earlier.value != all[0].value) return false;
    const auto same_size = [&](SizePlace other) {
      return other.value == earlier.value && other.size == place.size && !other.is_element;
    };
    return earlier.axis == place.axis || std::ranges::count_if(all, same_size) == 1;
  }

  [[nodiscard]] SizePlace first_appearance(SizePlace place) const {
    for (;;) {
      const std::vector<SizePlace> before = sizes_before(place.value);
      const SizePlace* best = nullptr;
      for (const SizePlace& earlier : before) {
        if (!passes_on(earlier, place, before)) continue;
        const bool is_better = best == nullptr || position(earlier.value) < position(best->value) ||
                               (earlier.value == best->value && earlier.axis == place.axis);
        if (is_better) best = &earlier;
      }
      if (best == nullptr) return place;
      place = *best;
    }
  }

  // The same axis of the first operand, unless the size is simply that of a later one, as channels are of a weight.
  [[nodiscard]] std::vector<SizePlace> fixed_source(SizePlace place, std::span<const SizePlace> before) const {
    const auto same_axis = std::ranges::find(before, place.axis, &SizePlace::axis);
    if (same_axis == before.end() || same_axis->value != before[0].value || !is_fixed(same_axis->size) ||
        analysis_.values[same_axis->value]->dims.size() != analysis_.values[place.value]->dims.size()) {
      return {};
    }
    for (const ValueId id : predecessors(place.value)) {
      if (id != same_axis->value && std::ranges::count(analysis_.values[id]->dims, place.size) > 0) return {};
    }
    return {*same_axis};
  }

  // A few of the operands' sizes that together account for this one's symbols.
  [[nodiscard]] std::vector<SizePlace> sources(SizePlace place) const {
    std::vector<SizePlace> before = sizes_before(place.value);
    if (is_fixed(place.size)) return fixed_source(place, before);
    // Elements that an op is given are sizes by intent.
    std::ranges::stable_sort(before, {}, [&](SizePlace p) { return p.axis == place.axis ? 0 : p.is_element ? 1 : 2; });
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
  std::vector<bool> is_weight_;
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

Explanation explain(const Analysis& analysis, std::string_view name) {
  Explanation explanation{find_value(*analysis.graph, name), {}, {}};
  const Value& value = *analysis.values[explanation.value];
  const SizeTracer tracer(analysis);
  if (SizeTracer::lacks_rank(value)) explanation.rank_lost_at = tracer.rank_lost_at(explanation.value);

  std::vector<SizePlace> places;
  collect_sizes(value, explanation.value, places);
  std::set<Expr> listed;
  for (const SizePlace place : places) {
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
