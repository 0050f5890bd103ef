#include "core/queries/profiles.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "core/base/error.hpp"
#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/infer/infer.hpp"
#include "core/queries/size_ranges.hpp"

namespace symshape::core {
namespace {

bool may_be_shape_tensor(const Value& input) {
  return (input.dtype == SYMSHAPE_INT32 || input.dtype == SYMSHAPE_INT64) && input.has_rank && input.dims.size() <= 1;
}

// By Graph::inputs: whether some size depends on its contents. TensorRT calls such an input a shape tensor.
std::vector<bool> shape_tensors(const Analysis& analysis) {
  // Stated contents are constants, and leave no trace in the formulas.
  if (!analysis.options.values.empty()) {
    Options options = analysis.options;
    options.assumes.clear();
    options.values.clear();
    for (size_t i = 0; i < analysis.inputs.size(); ++i) {
      const Value& input = *analysis.inputs[i];
      if (input.dims.size() != 1 || input.elements.empty()) continue;
      const int64_t length = analysis.algebra.value(input.dims[0]);
      options.dims.push_back({std::string(analysis.graph->inputs[i].name) + "[0]", {length, length}});
    }
    return shape_tensors(*infer_again(analysis, options));
  }
  Compiler sizes(analysis, analysis.algebra);
  for (const Value* value : analysis.values) {
    for (const Expr dim : value->dims) sizes.add(dim);
  }
  std::vector<bool> sets_sizes(analysis.inputs.size());
  for (const Compiler::Parameter parameter : sizes.parameters()) {
    const Symbol& symbol = analysis.symbols[parameter.symbol];
    if (symbol.role != Symbol::Role::input_element) continue;
    sets_sizes[symbol.input] = may_be_shape_tensor(*analysis.inputs[symbol.input]);
  }
  return sets_sizes;
}

class Profiler {
 public:
  explicit Profiler(SizeSpace& space)
      : space_(space), analysis_(space.analysis()), is_shape_tensor_(shape_tensors(analysis_)), limits_(space.hull()) {
    for (SymbolId id = 0; id < limits_.size(); ++id) {
      const Symbol& symbol = analysis_.symbols[id];
      if (symbol.role == Symbol::Role::input_size || is_shape_tensor_[symbol.input]) varied_.push_back(id);
    }
  }

  Profiles run(std::span<const NamedInput> middle) && {
    for (const NamedInput& given : middle) add_middle(given);
    if (varied_.empty() && std::ranges::find(is_shape_tensor_, true) == is_shape_tensor_.end()) return {};
    find_limits();
    const Box least = picked(ends(&Interval::lower), limits_);
    spans_.push_back(between(least, picked(ends(&Interval::upper), between(least, limits_))));
    for (const SymbolId id : varied_) cover(id);

    for (uint32_t input = 0; input < analysis_.inputs.size(); ++input) {
      const Value& value = *analysis_.inputs[input];
      const auto is_dynamic = [&](Expr dim) { return !analysis_.algebra.as_constant(dim); };
      // Were TensorRT to take a fixed integer vector for a shape tensor, it would read its length as its contents.
      const bool is_shaped =
          std::ranges::any_of(value.dims, is_dynamic) || !(value.dims.empty() || may_be_shape_tensor(value));
      if (is_shape_tensor_[input] || is_shaped) result_.inputs.push_back(input);
    }
    bool has_middle = middle_.empty();
    for (const Box& span : spans_) {
      const std::optional<Box> chosen = chosen_middle(span);
      has_middle |= chosen.has_value();
      result_.profiles.push_back({numbers(span, &Interval::lower),
                                  numbers(chosen ? *chosen : picked(midpoints(span), span), &Interval::lower),
                                  numbers(span, &Interval::upper)});
    }
    if (!has_middle) throw Error(Fault::bad_argument, "the middle sizes do not work, or lie in no profile");
    return std::move(result_);
  }

 private:
  void add_middle(const NamedInput& given) {
    const auto input = std::ranges::find(analysis_.graph->inputs, given.name, &Port::name);
    std::vector<Expr> places;
    if (input != analysis_.graph->inputs.end()) {
      places = formulas(input - analysis_.graph->inputs.begin());
    } else {
      places = {analysis_.symbols[size_named(analysis_, given.name)].expr};
    }
    const auto refuse = [&] {
      throw Error(Fault::bad_argument, "those middle sizes do not fit " + in_quotes(given.name));
    };
    if (places.size() != given.shape.size()) refuse();
    for (size_t i = 0; i < places.size(); ++i) {
      const std::optional<int64_t> fixed = analysis_.algebra.as_constant(places[i]);
      const int64_t size =
          fixed ? *fixed : middle_.emplace(analysis_.algebra.sole_symbol(places[i]), given.shape[i]).first->second;
      if (size != given.shape[i]) refuse();
    }
  }

  void find_limits() {
    std::vector<Expr> symbols;
    symbols.reserve(varied_.size());
    for (const SymbolId id : varied_) symbols.push_back(analysis_.symbols[id].expr);
    const std::vector<SizeRange> ranges = size_ranges(space_, symbols, space_.smallest(limits_).sizes);
    std::vector<SymbolId> unlimited;
    for (size_t i = 0; i < varied_.size(); ++i) {
      if (!ranges[i].greatest || ranges[i].least <= -SizeSpace::kUnstatedLimit) unlimited.push_back(varied_[i]);
      limits_[varied_[i]] = {ranges[i].least, ranges[i].greatest.value_or(INT64_MAX)};
    }
    if (!unlimited.empty()) refuse_unlimited(analysis_, "trtexec needs a greatest shape for each input", unlimited);
  }

  // Adds profiles until each value of the symbol is in one, from the top down.
  void cover(SymbolId id) {
    for (Box limits = limits_; !limits[id].empty();) {
      int64_t& top = limits[id].upper;
      const auto covering = std::ranges::find_if(spans_, [&](const Box& span) { return span[id].contains(top); });
      if (covering != spans_.end()) {
        top = (*covering)[id].lower - 1;
        continue;
      }
      const std::optional<Extreme> found = space_.extreme(Goal::greatest, analysis_.symbols[id].expr, limits);
      if (!found) return;
      if (found->reached && found->bound < top) {
        top = found->bound;
        continue;
      }
      if (!found->reached || spans_.size() == kMaxProfiles) return result_.uncovered.push_back(id);
      limits[id].lower = top;
      const Box greatest = picked(ends(&Interval::upper), limits, id);
      limits[id].lower = limits_[id].lower;
      spans_.push_back(between(picked(ends(&Interval::lower), between(limits, greatest), id), greatest));
    }
  }

  std::optional<Box> chosen_middle(Box span) {
    if (middle_.empty()) return std::nullopt;
    for (const auto& [id, size] : middle_) {
      if (!span[id].contains(size)) return std::nullopt;
      span[id] = {size, size};
    }
    return space_.pick(midpoints(span), span);
  }

  // From one box's lower ends to the other's upper ends.
  [[nodiscard]] Box between(const Box& low, const Box& high) const {
    Box box = limits_;
    for (const SymbolId id : varied_) box[id] = {low[id].lower, high[id].upper};
    return box;
  }

  [[nodiscard]] std::vector<int64_t> ends(int64_t Interval::*end) const {
    std::vector<int64_t> targets(limits_.size());
    for (const SymbolId id : varied_) targets[id] = limits_[id].*end;
    return targets;
  }

  [[nodiscard]] std::vector<int64_t> midpoints(const Box& span) const {
    std::vector<int64_t> targets(span.size());
    for (const SymbolId id : varied_) targets[id] = std::midpoint(span[id].upper, span[id].lower);
    return targets;
  }

  Box picked(std::span<const int64_t> targets, const Box& limits, SymbolId first = 0) {
    std::optional<Box> sizes = space_.pick(targets, limits, first);
    if (!sizes) {
      throw Error(Fault::over_limit, "the search found no valid sizes for trtexec; narrow the ranges",
                  Remedy::state_range);
    }
    return std::move(*sizes);
  }

  // Each is a constant or a symbol.
  [[nodiscard]] std::vector<Expr> formulas(size_t input) const {
    const Value& value = *analysis_.inputs[input];
    if (!is_shape_tensor_[input]) return {value.dims.begin(), value.dims.end()};
    std::vector<Expr> elements;
    const int64_t length = value.dims.empty() ? 1 : analysis_.algebra.value(value.dims[0]);
    // One element may stand for all.
    for (int64_t i = 0; i < length; ++i) elements.push_back(value.elements[i % std::ssize(value.elements)].value);
    return elements;
  }

  [[nodiscard]] std::vector<std::vector<int64_t>> numbers(const Box& sizes, int64_t Interval::*end) const {
    std::vector<std::vector<int64_t>> all;
    for (const uint32_t input : result_.inputs) {
      std::vector<int64_t>& row = all.emplace_back();
      for (const Expr e : formulas(input)) {
        const std::optional<int64_t> fixed = analysis_.algebra.as_constant(e);
        row.push_back(fixed ? *fixed : sizes[analysis_.algebra.sole_symbol(e)].*end);
      }
    }
    return all;
  }

  SizeSpace& space_;
  const Analysis& analysis_;
  std::vector<bool> is_shape_tensor_;  // by input
  std::vector<SymbolId> varied_;       // the symbols that a profile gives
  Box limits_;
  std::map<SymbolId, int64_t> middle_;
  std::vector<Box> spans_;  // from each profile's min to its max
  Profiles result_;
};

}  // namespace

Profiles profiles_for(SizeSpace& space, std::span<const NamedInput> middle) { return Profiler(space).run(middle); }

}  // namespace symshape::core
