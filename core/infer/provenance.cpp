#include "core/infer/provenance.hpp"

#include <algorithm>

#include "core/base/limits.hpp"

namespace symshape::core {
namespace {

bool has_every_element(const Value& value) {
  return !value.elements.empty() && std::ranges::none_of(value.elements, [](const Element& element) {
    return element.kind == SYMSHAPE_ELEMENT_UNKNOWN;
  });
}

bool is_empty_tensor(const Algebra& algebra, const Value& value) {
  return std::ranges::any_of(value.dims, [&](Expr size) { return algebra.as_constant(size) == 0; });
}

// Whether it is a list whose items differ in a size that was not followed.
bool has_varying_items(const Algebra& algebra, const Value& value) {
  const auto varies = [&](Expr size) { return algebra.as_constant(size) == SYMSHAPE_VARIES; };
  return std::ranges::any_of(value.items, [&](const Value* item) { return std::ranges::any_of(item->dims, varies); });
}

}  // namespace

Provenance::Provenance(ShapeContext& context)
    : context_(context), analysis_(context.analysis()), has_data_(context.graph().values.size()) {
  analysis_.derivations.resize(1);
  analysis_.derivation_of.resize(has_data_.size());
}

bool Provenance::mentions_data(const Value& value) const {
  const auto on_data = [&](Expr e) { return depends_on_data(analysis_, e); };
  return on_data(value.length) || std::ranges::any_of(value.dims, on_data) ||
         std::ranges::any_of(value.elements, [&](const Element& e) { return on_data(e.value); });
}

void Provenance::note_input(ValueId id, uint32_t input) {
  const Value* value = analysis_.inputs[input];
  has_data_[id] = !has_every_element(*value) || mentions_data(*value);
  if (!integer_range(value->dtype) || value->kind != Value::Kind::tensor) return;
  analysis_.derivation_of[id] = add({.way = Way::input, .on_data = has_data_[id], .input = input, .value = value});
}

void Provenance::note_constant(ValueId id, const Value* value) {
  const DeclaredType* declared = context_.graph().values[id].declared;
  const bool is_summarised = declared != nullptr && declared->summary != nullptr;
  has_data_[id] = value->elements.empty() && !is_summarised && !is_empty_tensor(analysis_.algebra, *value);
  if (is_summarised) analysis_.derivation_of[id] = stored(value, declared);
}

DerivationId Provenance::stored(const Value* value, const DeclaredType* declared) {
  if (declared->summary == nullptr) return add({.way = Way::between, .value = value});
  Algebra& algebra = analysis_.algebra;
  const auto [least, greatest, first, step] = *declared->summary;
  const auto is_long = [&](Expr size) { return size != algebra.constant(1); };
  if (step && std::ranges::count_if(value->dims, is_long) == 1) {
    const int64_t axis = std::ranges::find_if(value->dims, is_long) - value->dims.begin();
    const Expr numbers[] = {algebra.constant(axis), algebra.constant(first), algebra.constant(*step)};
    return add({.way = Way::steps, .value = value, .numbers = numbers});
  }
  const Expr ends[] = {algebra.constant(least), algebra.constant(greatest)};
  return add({.way = Way::extremes, .value = value, .numbers = ends});
}

void Provenance::note_argument(ValueId id, const Value* value, DerivationId stated, const Site& owner) {
  analysis_.derivation_of[id] = stated;
  note_result(id, value, reads_data(owner));
}

void Provenance::note_overwritten(ValueId id) {
  analysis_.derivation_of[id] = kNoDerivation;
  has_data_[id] = false;
}

void Provenance::note_result(ValueId id, const Value* value, bool reads_data) {
  DerivationId& stated = analysis_.derivation_of[id];
  if (value->kind != Value::Kind::list && !value->has_rank) stated = kNoDerivation;
  if (has_every_element(*value)) {
    has_data_[id] = mentions_data(*value);
  } else {
    has_data_[id] = stated != kNoDerivation ? analysis_.derivations[stated].on_data : reads_data;
  }
}

bool Provenance::reads_data(const Site& site) const {
  const std::span<const ValueId> operands = context_.graph().nodes[site.node].operands;
  return std::ranges::any_of(operands, [&](ValueId id) { return id != kNoValue && has_data_[id]; });
}

// An operand whose elements follow from the sizes, yet are not known, though it is small enough to hold sizes or
// scales.
bool Provenance::is_lost(ValueId id, const Value& value) const {
  if (value.kind == Value::Kind::absent) return false;
  if (value.kind == Value::Kind::unknown || (value.kind == Value::Kind::tensor && !value.has_rank)) return true;
  if (has_varying_items(analysis_.algebra, value)) return true;
  if (has_data_[id] || value.kind != Value::Kind::tensor) return false;
  const uint64_t size = context_.constant_size(value.dims).value_or(0);
  const auto is_open = [&](const Element& element) { return analysis_.algebra.is_open(element.value); };
  return size > 0 && size <= kMaxNamedElements &&
         (!has_every_element(value) || std::ranges::any_of(value.elements, is_open));
}

void Provenance::explain_symbols(const Site& site, SymbolId first, bool has_data_yields) {
  const Node& node = context_.graph().nodes[site.node];
  bool on_data = has_data_yields, lost = false;
  for (size_t i = 0; i < node.operands.size(); ++i) {
    if (node.operands[i] == kNoValue) continue;
    // A branch or loop carries data along, but only its sizes and its conditions can make a size depend on it.
    on_data |= mentions_data(*site.operands[i]) || (node.regions.empty() && has_data_[node.operands[i]]);
    lost |= is_lost(node.operands[i], *site.operands[i]);
  }
  for (const ValueId result : node.results) {
    on_data |= result != kNoValue && analysis_.derivations[analysis_.derivation_of[result]].on_data;
  }
  for (Symbol& symbol : std::span(analysis_.symbols).subspan(first)) {
    if (symbol.origin == site.node && symbol.cause == Cause::lost && on_data && !lost) {
      symbol.cause = Cause::data;
      analysis_.has_data_symbols = true;
    }
  }
}

DerivationId Provenance::add(Derivation derivation) {
  const auto at = [&](DerivationId id) -> const Derivation& { return analysis_.derivations[id]; };
  if (derivation.way == Way::item) {
    const Derivation& list = at(derivation.sources[0]);
    if (list.way == Way::list) return list.sources[analysis_.algebra.value(derivation.numbers[0])];
  }
  // A copy keeps its source's derivation, by which a test of the one is known to be a test of the other.
  const bool may_copy = derivation.way == Way::reshape || derivation.way == Way::repeat || derivation.way == Way::cast;
  if (may_copy && at(derivation.sources[0]).value == derivation.value) return derivation.sources[0];

  derivation.on_data |= derivation.way == Way::between && derivation.sources.empty();
  for (const DerivationId source : derivation.sources) derivation.on_data |= at(source).on_data;
  for (const Expr number : derivation.numbers) derivation.on_data |= depends_on_data(analysis_, number);
  derivation.sources = analysis_.arena.copy(derivation.sources);
  derivation.numbers = analysis_.arena.copy(derivation.numbers);
  analysis_.derivations.push_back(derivation);
  return static_cast<DerivationId>(analysis_.derivations.size() - 1);
}

DerivationId Provenance::derivation(ValueId id, const Value* value) {
  if (analysis_.derivation_of[id] != kNoDerivation) return analysis_.derivation_of[id];
  const DerivationId made = add({.on_data = has_data_[id], .value = value});
  // What a region's facts made of an outer value holds only inside it. A float's would only breed useless ones.
  if (context_.region_depth == 0 && integer_range(value->dtype)) analysis_.derivation_of[id] = made;
  return made;
}

DerivationId Provenance::unexplained(const Value* value, const Site& site) {
  return add({.on_data = has_every_element(*value) ? mentions_data(*value) : reads_data(site), .value = value});
}

}  // namespace symshape::core
