#include "core/infer/declared.hpp"

#include <cmath>

namespace symshape::core {
namespace {

const Value* declared_tensor(ShapeContext& context, const DeclaredType& type, NodeId origin,
                             const DynamicDim& dynamic_dim) {
  if (!type.has_rank) return context.unranked(type.dtype);
  Algebra& algebra = context.algebra();
  SmallVector<Expr> dims;
  for (const DeclaredDim& dim : type.dims) {
    if (dim.size >= 0) {
      dims.push_back(algebra.constant(dim.size));
    } else {
      dims.push_back(dynamic_dim ? dynamic_dim(dim, dims.size()) : context.open_symbol(origin, {0, INT64_MAX}));
    }
  }
  SmallVector<Element> elements;
  for (const int64_t number : type.integers) elements.push_back({SYMSHAPE_ELEMENT_INTEGER, algebra.constant(number)});
  for (const double number : type.reals) elements.push_back(real_element(algebra, number));
  return context.tensor(type.dtype, span_of(dims), span_of(elements));
}

const Value* declared_within(ShapeContext& context, const DeclaredType* type, NodeId origin,
                             const DynamicDim& dynamic_dim, bool in_pattern) {
  if (type == nullptr || type->kind == DeclaredType::Kind::unknown) return context.unknown();
  if (type->kind == DeclaredType::Kind::tensor) return declared_tensor(context, *type, origin, dynamic_dim);
  const DynamicDim varies = [&](const DeclaredDim&, size_t) { return context.algebra().constant(SYMSHAPE_VARIES); };
  if (type->kind == DeclaredType::Kind::pattern_list) {
    if (in_pattern) return context.unknown();  // its length would differ from item to item
    const Value* pattern =
        declared_within(context, type->items.empty() ? nullptr : type->items[0], origin, varies, true);
    return context.pattern_list(context.open_symbol(origin, {0, INT64_MAX}), pattern);
  }
  std::vector<const Value*> items;
  items.reserve(type->items.size());
  for (const DeclaredType* item : type->items) {
    items.push_back(declared_within(context, item, origin, in_pattern ? varies : DynamicDim(), in_pattern));
  }
  return context.list(type->dtype, items);
}

}  // namespace

Element real_element(Algebra& algebra, double number) {
  const bool is_whole =
      std::abs(number) <= 0x1p53 && number == std::trunc(number) && (number != 0 || !std::signbit(number));
  if (!is_whole) return {.kind = SYMSHAPE_ELEMENT_REAL, .real = number};
  return {SYMSHAPE_ELEMENT_INTEGER, algebra.constant(static_cast<int64_t>(number))};
}

Element float_element(Algebra& algebra, Expr number) {
  const std::optional<double> constant = algebra.as_real_constant(number);
  return constant ? real_element(algebra, *constant) : Element{SYMSHAPE_ELEMENT_FLOAT, number};
}

const Value* declared_value(ShapeContext& context, const DeclaredType* type, NodeId origin,
                            const DynamicDim& dynamic_dim) {
  return declared_within(context, type, origin, dynamic_dim, false);
}

}  // namespace symshape::core
