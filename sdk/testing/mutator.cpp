#include <limits>

#include "malformed.hpp"

namespace symshape::testing {

int64_t Mutator::random_integer() {
  static constexpr int64_t kUsual[] = {0, 0, 1, 1, 1, 1, 2, 2, 3, 4, -1, -1, -2};
  static constexpr int64_t kWild[] = {7,         -7,        65,        100'000,       INT32_MAX,
                                      INT32_MIN, INT64_MAX, INT64_MIN, INT64_MAX / 2, int64_t{1} << 32};
  return below(5) == 0 ? pick(kWild) : pick(kUsual);
}

double Mutator::random_real() {
  using Limits = std::numeric_limits<double>;
  static constexpr double kReals[] = {
      0, 0.5, 1, 2, 2, 0.7, -1, 1e-30, 1e30, 1e300, Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN()};
  return pick(kReals);
}

Formula Mutator::random_dim() {
  static constexpr const char* kDims[] = {"0", "1", "1", "2", "2", "3", "4", "4", "8", "N", "N", "M", "M", "?"};
  static constexpr const char* kHuge[] = {"100000", "4294967296", "9223372036854775807"};
  return parse_formula(below(25) == 0 ? pick(kHuge) : pick(kDims));
}

Formula Mutator::random_element(symshape_dtype dtype) {
  static constexpr const char* kSymbolic[] = {"N", "M - 3", "?"};
  if (dtype == SYMSHAPE_BOOL) return Formula::of(static_cast<int64_t>(below(2)));
  if (below(6) == 0) return parse_formula(pick(kSymbolic));
  if (symshape_dtype_describe(dtype).family == 'f') return {Formula::Kind::real, {}, 0, random_real()};
  return Formula::of(dtype == SYMSHAPE_INT64 ? random_integer() : static_cast<int32_t>(random_integer()));
}

Type Mutator::random_tensor() {
  static constexpr symshape_dtype kDTypes[] = {SYMSHAPE_FLOAT32,      SYMSHAPE_FLOAT32, SYMSHAPE_FLOAT32,
                                               SYMSHAPE_INT64,        SYMSHAPE_INT32,   SYMSHAPE_BOOL,
                                               SYMSHAPE_DTYPE_UNKNOWN};
  Type tensor{Type::Kind::tensor, pick(kDTypes), below(12) != 0};
  if (!tensor.has_rank) return tensor;
  if (below(3) != 0) {
    for (size_t rank = below(6); rank > 0; --rank) tensor.dims.push_back(random_dim());
    return tensor;
  }
  // A scalar or short vector with elements, as axes, sizes and scales are.
  tensor.dtype = below(4) == 0 ? SYMSHAPE_FLOAT32 : SYMSHAPE_INT64;
  const size_t count = below(3) == 0 ? 1 : below(5);
  if (count != 1 || below(2) == 0) tensor.dims = {Formula::of(static_cast<int64_t>(count))};
  while (tensor.elements.size() < count) tensor.elements.push_back(random_element(tensor.dtype));
  return tensor;
}

Type Mutator::random_type() {
  Type list{Type::Kind::list};
  switch (below(16)) {
    case 0: return {Type::Kind::none};
    case 1: return {Type::Kind::unknown};
    case 2: return parse_type(below(2) == 0 ? "N x float32[?, 4]" : "? x int64[...]");
    case 3:
      for (size_t length = below(4); length > 0; --length) list.items.push_back(random_tensor());
      return list;
    default: return random_tensor();
  }
}

SketchAttribute Mutator::random_attribute(const std::string& name, int32_t kind) {
  static constexpr const char* kTexts[] = {"", "?", "NCHW", "NHWC", "float32", "int64", "SAME", "VALID", "ij,jk->ik"};
  static constexpr const char* kValues[] = {"float32[]", "int64[1] = {-1}", "float32[2, 0]", "int64[...]", "(bool[])"};
  SketchAttribute attribute{name, kind};
  if (kind == SYMSHAPE_ATTRIBUTE_VALUE) attribute.value = parse_type(pick(kValues));
  for (size_t count = kind < SYMSHAPE_ATTRIBUTE_INTEGERS ? 1 : below(2) == 0 ? 2 : below(7); count > 0; --count) {
    switch (kind) {
      case SYMSHAPE_ATTRIBUTE_INTEGER:
      case SYMSHAPE_ATTRIBUTE_INTEGERS: attribute.integers.push_back(random_integer()); break;
      case SYMSHAPE_ATTRIBUTE_REAL:
      case SYMSHAPE_ATTRIBUTE_REALS: attribute.reals.push_back(random_real()); break;
      default: attribute.texts.emplace_back(pick(kTexts));
    }
  }
  return attribute;
}

void Mutator::mutate_type(Type& type) {
  if (below(3) == 0) {
    type = random_type();
  } else if (type.kind == Type::Kind::list && !type.items.empty()) {
    mutate_type(type.items[below(type.items.size())]);
  } else if (!type.elements.empty()) {
    type.elements[below(type.elements.size())] = random_element(type.dtype);
  } else if (type.has_rank) {
    // One size more, one fewer, or another in its place.
    auto position = type.dims.begin() + static_cast<ptrdiff_t>(below(type.dims.size() + 1));
    if (position != type.dims.end() && below(4) != 0) position = type.dims.erase(position);
    if (below(4) != 0) type.dims.insert(position, random_dim());
  }
}

void Mutator::mutate_attribute(SketchAttribute& attribute) {
  if (!attribute.integers.empty() && below(4) != 0) {
    attribute.integers[below(attribute.integers.size())] = random_integer();
    return;
  }
  const auto other_kind = static_cast<int32_t>(1 + below(SYMSHAPE_ATTRIBUTE_VALUE));
  attribute = random_attribute(attribute.name, below(4) == 0 ? other_kind : attribute.kind);
}

void Mutator::mutate_op(Step& op) {
  if (!op.attributes.empty() && below(6) != 0) {
    const auto attribute = op.attributes.begin() + static_cast<ptrdiff_t>(below(op.attributes.size()));
    if (below(8) != 0) return mutate_attribute(*attribute);
    op.attributes.erase(attribute);
  } else if (!op.operands.empty()) {
    if (below(2) == 0) return op.operands.pop_back();
    op.operands.push_back(op.operands[0]);
  }
}

void Mutator::mutate(Sketch& sketch) {
  // An op counts once for each attribute, so that every part is as likely to change.
  std::vector<Step*> choices;
  for (Step& step : sketch.steps) {
    const bool can_mutate = step.kind == Step::Kind::value || step.kind == Step::Kind::op;
    choices.insert(choices.end(), can_mutate ? 1 + step.attributes.size() : 0, &step);
  }
  Step& step = *choices[below(choices.size())];
  if (step.kind == Step::Kind::value) return mutate_type(step.type);
  mutate_op(step);
}

}  // namespace symshape::testing
