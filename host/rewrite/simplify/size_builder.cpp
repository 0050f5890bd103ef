#include "host/rewrite/simplify/size_builder.hpp"

#include <algorithm>
#include <utility>

namespace symshape::host::onnx {
namespace {

using core::Expr;

constexpr int64_t kShapeHasRange = 15;  // the opset from which Shape has a start and an end
constexpr int64_t kAxesAreOperand = 13;

// The first and the latest indices below `count`, which keeps the work for each size bounded.
template <class Visit>
void for_first_and_latest(size_t count, Visit visit) {
  constexpr size_t kFirst = 32, kLatest = 128;
  for (size_t index = 0; index < count; ++index) {
    if (index == kFirst && count > kFirst + kLatest) index = count - kLatest;
    visit(index);
  }
}

// Where `run` starts in `all`.
std::optional<int64_t> find_run(const Formulas& all, const Formulas& run) {
  const auto found = std::search(all.begin(), all.end(), run.begin(), run.end());
  return found != all.end() ? std::optional(found - all.begin()) : std::nullopt;
}

}  // namespace

Sizes Sizes::vector(Formulas elements) { return {SYMSHAPE_INT64, {std::ssize(elements)}, std::move(elements)}; }

void SizeBuilder::add_tensor(const std::string& name, Formulas dims, bool is_preferred) {
  Scope& scope = scopes_[emitter_.current()];
  if (are_constant(dims) || scope.shapes.contains({dims, true})) return;
  if (scope.shapes.emplace(dims, is_preferred).second) add_source({name, std::move(dims), true, is_preferred});
}

void SizeBuilder::add_sizes(const std::string& name, const Sizes& sizes) {
  if (are_constant(sizes.elements) || !scopes_[emitter_.current()].built.emplace(sizes, name).second) return;
  emitter_.on_undo([this, sizes, level = emitter_.current()] { scopes_[level].built.erase(sizes); });
  if (sizes.dtype == SYMSHAPE_INT64 && sizes.dims.size() == 1) add_source({name, sizes.elements, false, true});
}

void SizeBuilder::add_source(Source source) {
  Scope& scope = scopes_[emitter_.current()];
  scope.sources.push_back(std::move(source));
  list_holder(scope, scope.sources.size() - 1);
  emitter_.on_undo([this, level = emitter_.current()] {
    Scope& undone = scopes_[level];
    for (const Expr size : undone.sources.back().sizes) std::erase(undone.holders[size.id], undone.sources.size() - 1);
    undone.sources.pop_back();
  });
}

void SizeBuilder::list_holder(Scope& scope, size_t index) {
  for (const Expr size : scope.sources[index].sizes) {
    if (algebra_.as_constant(size)) continue;
    std::vector<size_t>& holders = scope.holders[size.id];
    if (holders.empty() || holders.back() != index) holders.push_back(index);
  }
}

void SizeBuilder::refresh() {
  Scope& scope = scopes_[emitter_.current()];
  for_first_and_latest(scope.sources.size(), [&](size_t index) {
    Source& source = scope.sources[index];
    Formulas fresh = source.sizes;
    for (Expr& size : fresh) size = solver_.simplify(size);
    if (fresh == source.sizes) return;
    source.sizes = std::move(fresh);
    list_holder(scope, index);
    if (!source.is_tensor) scope.built.emplace(Sizes::vector(source.sizes), source.name);
  });
}

const std::string* SizeBuilder::find(const Sizes& sizes) const {
  for (const Scope& scope : std::span(scopes_).first(emitter_.current() + 1)) {
    if (const auto found = scope.built.find(sizes); found != scope.built.end()) return &found->second;
  }
  return nullptr;
}

bool SizeBuilder::are_constant(std::span<const Expr> formulas) const {
  return std::ranges::all_of(formulas, [&](Expr formula) { return algebra_.as_constant(formula).has_value(); });
}

int SizeBuilder::price_from(const Source& source, const Sizes& sizes) const {
  const auto is_held = [&](Expr size) { return std::ranges::find(source.sizes, size) != source.sizes.end(); };
  if (!std::ranges::all_of(sizes.elements, is_held)) return kNotHeld;
  if (!source.is_tensor) return kNode;
  const bool is_one_shape =
      !sizes.dims.empty() &&
      (source.sizes == sizes.elements || (opset_ >= kShapeHasRange && find_run(source.sizes, sizes.elements)));
  return (is_one_shape ? kNode : 2 * kNode) + (source.is_preferred ? 0 : 1);
}

SizeBuilder::Pick SizeBuilder::pick(const Sizes& sizes) const {
  const auto first = std::ranges::find_if(sizes.elements, [&](Expr size) { return !algebra_.as_constant(size); });
  if (first == sizes.elements.end() || find(sizes) != nullptr) return {std::nullopt, 0};
  const Source* best = nullptr;
  int least = kNotHeld;
  for (const Scope& scope : std::span(scopes_).first(emitter_.current() + 1)) {
    const auto holders = scope.holders.find(first->id);
    if (holders == scope.holders.end()) continue;
    for_first_and_latest(holders->second.size(), [&](size_t index) {
      const Source& source = scope.sources[holders->second[index]];
      const int price = price_from(source, sizes);
      if (price < least) best = &source;
      least = std::min(least, price);
    });
  }
  return {best != nullptr ? std::optional(*best) : std::nullopt, least};
}

std::string SizeBuilder::take(const Source& source, const Sizes& sizes) {
  std::string vector = source.name;
  if (source.is_tensor) {
    const std::optional<int64_t> start = sizes.dims.empty() ? std::nullopt : find_run(source.sizes, sizes.elements);
    if (start && opset_ >= kShapeHasRange && source.sizes != sizes.elements) {
      return emit("Shape", {source.name},
                  {integer_attribute("start", *start), integer_attribute("end", *start + std::ssize(sizes.elements))});
    }
    vector = emit("Shape", {source.name});
    add_sizes(vector, Sizes::vector(source.sizes));
    if (start && source.sizes == sizes.elements) return vector;
  }
  std::vector<int64_t> indices;
  for (const Expr size : sizes.elements)
    indices.push_back(std::ranges::find(source.sizes, size) - source.sizes.begin());
  return emit("Gather", {vector, constant(SYMSHAPE_INT64, sizes.dims, indices)});
}

std::optional<std::string> SizeBuilder::build(const Sizes& sizes) {
  if (are_constant(sizes.elements)) {
    std::vector<int64_t> numbers;
    for (const Expr element : sizes.elements) numbers.push_back(algebra_.value(element));
    return constant(sizes.dtype, sizes.dims, numbers);
  }
  if (const std::string* found = find(sizes)) return *found;
  std::optional<std::string> name = build_new(sizes);
  if (name) add_sizes(*name, sizes);
  return name;
}

std::optional<std::string> SizeBuilder::build_new(const Sizes& sizes) {
  if (sizes.dtype == SYMSHAPE_INT32) {
    const std::optional<std::string> wide = build({SYMSHAPE_INT64, sizes.dims, sizes.elements});
    return wide ? std::optional(emit("Cast", {*wide}, {integer_attribute("to", sizes.dtype)})) : std::nullopt;
  }
  if (sizes.dtype != SYMSHAPE_INT64 || sizes.dims.size() > 1) return std::nullopt;
  if (sizes.elements.size() > 1) return build_vector(sizes.elements);

  const Pick best = pick(sizes);
  const std::string* scalar = find({SYMSHAPE_INT64, {}, sizes.elements});
  if (best.source && (best.price < 2 * kNode || scalar == nullptr)) return take(*best.source, sizes);
  if (scalar == nullptr) return compute(sizes.elements[0], sizes.dims);
  const std::vector<int64_t> axes{0};
  if (opset_ < kAxesAreOperand) return emit("Unsqueeze", {*scalar}, {integers_attribute("axes", axes)});
  return emit("Unsqueeze", {*scalar, constant(SYMSHAPE_INT64, sizes.dims, axes)});
}

// Cuts it into the cheapest runs that are constant, that one source holds, or that are one number.
std::optional<std::string> SizeBuilder::build_vector(const Formulas& elements) {
  constexpr size_t kLongestRun = 8;
  const size_t count = elements.size();
  const auto run = [&](size_t start, size_t end) {
    const std::span<const Expr> part = std::span(elements).subspan(start, end - start);
    return Sizes::vector({part.begin(), part.end()});
  };
  std::vector<int> price(count + 1, 0);  // of all from there on
  std::vector<size_t> run_end(count);
  for (size_t start = count; start-- > 0;) {
    price[start] = INT32_MAX;
    for (size_t end = std::min(count, start + kLongestRun); end > start; --end) {
      if (end - start == count) continue;
      const int own = std::min(pick(run(start, end)).price, end == start + 1 ? 3 * kNode : kNotHeld);
      if (own == kNotHeld || own + price[end] >= price[start]) continue;
      price[start] = own + price[end];
      run_end[start] = end;
    }
  }
  const Pick whole = pick(run(0, count));
  if (whole.source && whole.price <= price[0] + kNode) return take(*whole.source, run(0, count));

  std::vector<std::string> parts;
  for (size_t start = 0; start < count; start = run_end[start]) {
    std::optional<std::string> part = build(run(start, run_end[start]));
    if (!part) return std::nullopt;
    parts.push_back(std::move(*part));
  }
  return emit("Concat", std::move(parts), {integer_attribute("axis", 0)});
}

std::string SizeBuilder::constant(symshape_dtype dtype, std::span<const int64_t> dims,
                                  std::span<const int64_t> elements) {
  return emitter_.constant(integer_tensor(dtype, dims, elements));
}

std::string SizeBuilder::emit(std::string op, std::vector<std::string> inputs, std::vector<AttributeTree> attributes) {
  return emitter_.share({std::move(op), std::move(inputs), {}, std::move(attributes)})[0];
}

}  // namespace symshape::host::onnx
