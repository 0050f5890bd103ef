#include "core/infer/origins.hpp"

#include <algorithm>
#include <unordered_map>

#include "core/base/limits.hpp"
#include "core/infer/walk.hpp"

namespace symshape::core {
namespace {

template <class Visit>
void for_each_tensor(const Value& value, uint32_t& count, Visit visit) {
  if (value.kind == Value::Kind::tensor) visit(value, count++);
  for (const Value* item : value.items) for_each_tensor(*item, count, visit);
}

// How many elements a tensor is taken to have places for. One that a single element fills has as many as it is long.
size_t placed_elements(const Algebra& algebra, const Value& tensor) {
  const int64_t length = tensor.dims.size() == 1 ? algebra.as_constant(tensor.dims[0]).value_or(1) : 1;
  const bool is_short_fill = tensor.elements.size() == 1 && length <= static_cast<int64_t>(kMaxRank);
  return is_short_fill ? static_cast<size_t>(length) : tensor.elements.size();
}

Analysis& with_model_of(const Analysis& analysis, Analysis& blank) {
  blank.graph = analysis.graph;
  blank.rules = analysis.rules;
  blank.options = analysis.options;
  return blank;
}

}  // namespace

std::vector<SizePlace> places_in(const Algebra& algebra, ValueId id, const Value& value) {
  std::vector<SizePlace> places;
  uint32_t count = 0;
  for_each_tensor(value, count, [&](const Value& tensor, uint32_t which) {
    for (uint32_t axis = 0; axis < tensor.dims.size(); ++axis)
      places.push_back({id, which, axis, false, tensor.dims[axis]});
    for (uint32_t index = 0; index < placed_elements(algebra, tensor); ++index) {
      const Element& element = tensor.elements[index % tensor.elements.size()];
      if (element.kind == SYMSHAPE_ELEMENT_UNKNOWN || element.kind == SYMSHAPE_ELEMENT_REAL) continue;
      places.push_back({id, which, index, true, element.value});
    }
  });
  return places;
}

// A walk of its own, in which every symbol stands for one place of an operand.
class Origins::Probe {
 public:
  explicit Probe(const Analysis& analysis)
      : real_(analysis),
        context_(with_model_of(analysis, scratch_)),
        walk_(context_, {}, {}),
        is_weight_(analysis.values.size()) {
    for (const ValueId id : analysis.graph->constants) is_weight_[id] = true;
  }

  std::optional<std::vector<SizePlace>> origins(SizePlace place) {
    const NodeId id = real_.graph->values[place.value].producer;
    if (id == kNoNode) return std::nullopt;
    const Node& node = real_.graph->nodes[id];
    if (!node.regions.empty() || real_.rules->pack_of(node.type).empty()) return std::nullopt;
    target_ = place.size;
    for (const bool frees_all : {true, false}) {
      frees_all_ = frees_all;
      if (auto found = try_origins(id, place)) return found;
    }
    return std::nullopt;
  }

 private:
  std::optional<std::vector<SizePlace>> try_origins(NodeId id, SizePlace place) {
    places_.clear();
    std::unordered_map<ValueId, const Value*> operands;
    for (const ValueId operand : real_.graph->nodes[id].operands) {
      if (operand == kNoValue || operands.contains(operand)) continue;
      uint32_t count = 0;
      operands[operand] = marked(operand, *real_.values[operand], count);
    }
    const Value* result = nullptr;
    try {
      result = walk_.result_from(operands, id, place.value);
    } catch (const Error&) {
      return std::nullopt;
    }
    for (const SizePlace own : places_in(scratch_.algebra, place.value, *result)) {
      if (own.tensor != place.tensor || own.index != place.index || own.is_element != place.is_element) continue;
      if (scratch_.algebra.is_open(own.size) && !real_.algebra.is_open(place.size)) return std::nullopt;
      std::vector<SizePlace> found;
      for (const SymbolId symbol : scratch_.algebra.symbols_in(own.size)) {
        if (const auto known = places_.find(symbol); known != places_.end()) found.push_back(known->second);
      }
      return found;
    }
    return std::nullopt;
  }

  Expr mark(SizePlace place, Interval range) {
    const Expr symbol = context_.add_symbol({.role = Symbol::Role::input_size, .range = range}, "place");
    places_.emplace(scratch_.algebra.sole_symbol(symbol), place);
    return symbol;
  }

  // A size of 1 changes what many ops do, and rules need the length of a vector whose elements they read.
  Expr marked_size(SizePlace place, const Value& tensor) {
    const std::optional<int64_t> fixed = real_.algebra.as_constant(place.size);
    const bool stays = fixed && (*fixed < 1 || is_weight_[place.value] || !tensor.elements.empty() ||
                                 (place.size != target_ && (!frees_all_ || fixed == 1)));
    return stays ? scratch_.algebra.constant(*fixed) : mark(place, {1, INT64_MAX});
  }

  const Value* marked(ValueId id, const Value& value, uint32_t& count) {
    if (value.kind == Value::Kind::absent) return context_.absent();
    if (value.kind == Value::Kind::list) {
      std::vector<const Value*> items;
      for (const Value* item : value.items) items.push_back(marked(id, *item, count));
      return context_.list(value.dtype, items);
    }
    if (value.kind != Value::Kind::tensor) return context_.unknown();
    const uint32_t which = count++;
    if (!value.has_rank) return context_.unranked(value.dtype);
    std::vector<Expr> dims;
    for (uint32_t axis = 0; axis < value.dims.size(); ++axis)
      dims.push_back(marked_size({id, which, axis, false, value.dims[axis]}, value));
    const bool is_literal = is_weight_[id] || real_.graph->values[id].producer == kNoNode ||
                            real_.graph->nodes[real_.graph->values[id].producer].operands.empty();
    std::vector<Element> elements;
    for (uint32_t index = 0; index < placed_elements(real_.algebra, value); ++index) {
      Element& element = elements.emplace_back(value.elements[index % value.elements.size()]);
      if (element.kind == SYMSHAPE_ELEMENT_UNKNOWN || element.kind == SYMSHAPE_ELEMENT_REAL) continue;
      const std::optional<int64_t> fixed = real_.algebra.as_constant(element.value);
      const bool stays = fixed && (is_literal || element.value != target_ || *fixed < 1 || !frees_all_);
      element = {SYMSHAPE_ELEMENT_INTEGER, stays ? scratch_.algebra.constant(*fixed)
                                                 : mark({id, which, index, true, element.value}, {1, INT64_MAX})};
    }
    return context_.tensor(value.dtype, dims, elements);
  }

  const Analysis& real_;
  Analysis scratch_;
  ShapeContext context_;
  Walk walk_;
  std::vector<bool> is_weight_;
  std::unordered_map<SymbolId, SizePlace> places_;
  Expr target_;
  bool frees_all_ = true;  // otherwise only the fixed sizes that equal the target
};

Origins::Origins(const Analysis& analysis) : probe_(std::make_unique<Probe>(analysis)) {}
Origins::~Origins() = default;

std::optional<std::vector<SizePlace>> Origins::of(SizePlace place) { return probe_->origins(place); }

}  // namespace symshape::core
