#include "core/infer/element_bounds.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/infer/plain_integers.hpp"

namespace symshape::core {
namespace {

uint64_t axis_bit(size_t axis, size_t rank) { return uint64_t{1} << (rank - 1 - axis); }

// Restates along which axes elements rise and fall. `axes[i]` has the bits of the result's axes that go along the
// source's axis i; with several, or with `scrambled`, the order is lost.
void move_trends(ElementRange& range, std::span<const uint64_t> axes, uint64_t scrambled = 0) {
  uint64_t rises = 0, falls = 0;
  for (size_t axis = 0; axis < axes.size(); ++axis) {
    const uint64_t bit = axis_bit(axis, axes.size());
    if (((range.rises | range.falls) & bit) == 0) continue;
    if (((range.rises | scrambled) & bit) != 0) rises |= axes[axis];
    if (((range.falls | scrambled) & bit) != 0) falls |= axes[axis];
  }
  range.rises = rises;
  range.falls = falls;
}

}  // namespace

ElementBounds::Stride ElementBounds::whole_axis(Expr size) {
  return {algebra_.constant(0), algebra_.constant(1), context_.solver().simplify(size), true};
}

ElementBounds::Window ElementBounds::whole_window(const Value& value) {
  Window window;
  window.reserve(value.dims.size());
  for (const Expr size : value.dims) window.push_back(whole_axis(size));
  return window;
}

ElementRange ElementBounds::within(DerivationId id, const Window& window) {
  const Derivation& step = at(id);
  const bool is_plain = narrowings_.empty() && std::ranges::all_of(window, &Stride::whole);
  if (const auto known = is_plain ? of_whole_.find(id) : of_whole_.end(); known != of_whole_.end())
    return known->second;
  ElementRange range = arithmetic_.any(step.value->dtype, step.on_data);
  if (--steps_left_ < 0 || depth_ >= kMaxDerivationDepth) return range;
  ++depth_;
  const std::vector<Narrowing> narrowings = narrowings_;
  try {
    ElementRange found = follow(step, window);
    for (const Narrowing& narrowing : narrowings) {
      if (narrowing.id != id) continue;
      found = arithmetic_.bounded(std::move(found), step.value->dtype);
      found.integers = {{arithmetic_.greatest(found.integers->lower.value, narrowing.lower)},
                        {arithmetic_.least(found.integers->upper.value, narrowing.upper)}};
      found.blur();
    }
    const auto is_short = [&](ElementRange::End end) { return algebra_.written_size(end.value) <= kMaxFormulaSize; };
    if (!found.integers || (is_short(found.integers->lower) && is_short(found.integers->upper)))
      range = std::move(found);
  } catch (const Unrepresentable&) {
    narrowings_ = narrowings;
  }
  --depth_;
  if (is_plain && steps_left_ >= 0) of_whole_.emplace(id, range);
  return range;
}

ElementRange ElementBounds::elsewhere(DerivationId id, const Window& window) {
  std::vector<Narrowing> suspended = std::exchange(narrowings_, {});
  ElementRange range = within(id, window);
  narrowings_ = std::move(suspended);
  return range;
}

ElementRange ElementBounds::some_of(DerivationId id) {
  ElementRange range = elsewhere(id, whole_window(*at(id).value));
  range.blur();
  return range;
}

ElementRange ElementBounds::follow(const Derivation& step, const Window& window) {
  const symshape_dtype dtype = step.value->dtype;
  const bool is_whole = std::ranges::all_of(window, &Stride::whole);
  switch (step.way) {
    case Way::attribute:
    case Way::list:
    case Way::item:
    case Way::as_known: return as_known(step, window);
    case Way::input: {
      if (!step.value->elements.empty() || !is_integer_or_bool(dtype)) return as_known(step, window);
      ElementRange range;
      range.inputs = {{step.input, is_whole}};
      return range;
    }
    case Way::between:
    case Way::extremes: {
      if (step.numbers.empty()) return arithmetic_.any(dtype, step.on_data);
      const bool reached = step.way == Way::extremes && is_whole;
      ElementRange range = arithmetic_.between(step.numbers[0], step.numbers[1], dtype, reached);
      for (size_t axis = 0; axis < window.size(); ++axis) {
        if (window[axis].count != algebra_.constant(1)) continue;
        range.rises &= ~axis_bit(axis, window.size());
        range.falls &= ~axis_bit(axis, window.size());
      }
      range.on_data = step.on_data;
      return range;
    }
    case Way::steps:
      return of_steps(*step.value, algebra_.value(step.numbers[0]), step.numbers[1], step.numbers[2], window);
    case Way::reshape: return reshaped(step, window);
    case Way::transpose: return transposed(step, window);
    case Way::slice: return sliced(step, window);
    case Way::repeat: return repeated(step.sources[0], *step.value, window, false);
    case Way::join: return joined(step, window);
    case Way::gather: return gathered(step, window);
    case Way::pick: {
      ElementRange range = some_of(step.sources[0]);
      for (const DerivationId source : step.sources.subspan(1)) {
        range = arithmetic_.merged(range, kTrue, some_of(source), kTrue);
      }
      range.blur();
      return range;
    }
    case Way::sums:
      return arithmetic_.sums(arithmetic_.bounded(some_of(step.sources[0]), dtype), step.numbers[0], step.numbers[1],
                              dtype);
    case Way::cast: return arithmetic_.cast(within(step.sources[0], window), at(step.sources[0]).value->dtype, dtype);
    case Way::invert:
    case Way::less: return tested(step, window);
    case Way::select: return chosen(step, window);
    case Way::negate:
    case Way::absolute:
    case Way::floor:
    case Way::ceil:
    case Way::log: {
      const ElementRange x = operand(step, 0, window);
      return arithmetic_.apply(step.way, x, x, dtype);
    }
    case Way::add:
    case Way::subtract:
    case Way::multiply:
    case Way::divide:
    case Way::floor_divide:
    case Way::modulo:
    case Way::min:
    case Way::max: {
      const ElementRange a = operand(step, 0, window);
      return arithmetic_.apply(step.way, a, operand(step, 1, window), dtype);
    }
  }
  __builtin_unreachable();
}

ElementRange ElementBounds::of_elements(const Derivation& step, std::span<const Element> elements) {
  const symshape_dtype dtype = step.value->dtype;
  ElementRange range;
  Interval constants{INT64_MAX, INT64_MIN};
  ElementRange::Reals reals{HUGE_VAL, -HUGE_VAL};
  std::vector<Expr> formulas;
  std::vector<InputUse> inputs;
  for (Element element : elements) {
    if (element.kind == SYMSHAPE_ELEMENT_FLOAT) {
      const auto of_integer = [&](Expr e) { return as_reals(context_.solver().bounds(e)); };
      if (const std::optional<Expr> whole = whole_value(context_, op_, element.value)) {
        element = {SYMSHAPE_ELEMENT_INTEGER, *whole};
      } else if (const RealRange own = real_range(algebra_, element.value, of_integer);
                 !algebra_.is_partial(element.value) && std::isfinite(own.upper - own.lower) && !own.empty()) {
        reals = {std::min(reals.lower, own.lower), std::max(reals.upper, own.upper)};
        continue;
      }
    }
    const bool is_real = element.kind == SYMSHAPE_ELEMENT_REAL && std::isfinite(element.real);
    if (!is_real && element.kind != SYMSHAPE_ELEMENT_INTEGER) return arithmetic_.any(dtype, step.on_data);
    const Expr number = is_real ? Expr{} : context_.solver().simplify(element.value);
    const Symbol* symbol =
        algebra_.kind(number) == Kind::symbol ? &context_.analysis().symbols[algebra_.sole_symbol(number)] : nullptr;
    if (is_real) {
      reals = {std::min(reals.lower, element.real), std::max(reals.upper, element.real)};
    } else if (const std::optional<int64_t> fixed = algebra_.as_constant(number)) {
      constants = {std::min(constants.lower, *fixed), std::max(constants.upper, *fixed)};
    } else if (symbol != nullptr && symbol->role == Symbol::Role::input_element && is_integer_or_bool(dtype)) {
      inputs.push_back({symbol->input, true, number});
    } else {
      formulas.push_back(number);
    }
  }
  if (formulas.size() > kMaxNamedElements) return arithmetic_.any(dtype, step.on_data);
  if (!constants.empty()) {
    formulas.insert(formulas.end(), {algebra_.constant(constants.lower), algebra_.constant(constants.upper)});
  }
  if (!formulas.empty()) {
    Expr lower = formulas[0], upper = formulas[0];
    for (const Expr number : formulas) {
      lower = algebra_.min(lower, number);
      upper = algebra_.max(upper, number);
    }
    range = arithmetic_.between(lower, upper, is_integer_or_bool(dtype) ? SYMSHAPE_INT64 : dtype, true);
  }
  if (reals.lower <= reals.upper && (formulas.empty() || range.reals)) {
    range.reals = {std::min(reals.lower, range.reals.value_or(reals).lower),
                   std::max(reals.upper, range.reals.value_or(reals).upper)};
  }
  range.inputs = std::move(inputs);
  return range;
}

ElementRange ElementBounds::as_known(const Derivation& step, const Window& window) {
  const Value& value = *step.value;
  if (value.elements.empty()) return arithmetic_.any(value.dtype, step.on_data);
  if (value.elements.size() == 1) {
    ElementRange range = of_elements(step, value.elements);
    range.rises = range.falls = 0;
    return range;
  }

  const auto is_number = [&](Expr e) { return algebra_.kind(e) == Kind::constant; };
  const auto is_fixed = [&](Stride s) { return is_number(s.first) && is_number(s.step) && is_number(s.count); };
  // Positions are often stored as evenly spaced constants, and sliced by a size.
  const auto line = std::ranges::find(value.dims, algebra_.constant(static_cast<int64_t>(value.elements.size())));
  const auto is_whole_number = [&](const Element& e) {
    return e.kind == SYMSHAPE_ELEMENT_INTEGER && is_number(e.value);
  };
  if (line != value.dims.end() && std::ranges::all_of(value.elements, is_whole_number)) {
    const auto gap = [&](size_t i) {
      return Wide{algebra_.value(value.elements[i].value)} - algebra_.value(value.elements[i - 1].value);
    };
    size_t even = 2;
    while (even < value.elements.size() && gap(even) == gap(1)) ++even;
    if (even == value.elements.size()) {
      const Expr start = value.elements[0].value;
      return of_steps(value, line - value.dims.begin(), start, algebra_.subtract(value.elements[1].value, start),
                      window);
    }
  }
  std::vector<Element> taken;
  for (size_t flat = 0; flat < value.elements.size(); ++flat) {
    auto rest = static_cast<int64_t>(flat);
    bool is_taken = true;
    for (size_t axis = window.size(); axis-- > 0 && is_taken;) {
      const int64_t position = rest % algebra_.value(value.dims[axis]);
      rest /= algebra_.value(value.dims[axis]);
      const Stride& stride = window[axis];
      if (!is_fixed(stride) || algebra_.value(stride.step) == 0) continue;
      const Wide offset = Wide{position} - algebra_.value(stride.first), turn = offset / algebra_.value(stride.step);
      is_taken = offset % algebra_.value(stride.step) == 0 && turn >= 0 && turn < algebra_.value(stride.count);
    }
    if (is_taken) taken.push_back(value.elements[flat]);
  }
  ElementRange range = of_elements(step, taken.empty() ? value.elements : taken);
  range.rises = range.falls = 0;
  for (size_t axis = 0; axis < window.size(); ++axis) {
    if (window[axis].count != algebra_.constant(1)) range.rises = range.falls |= axis_bit(axis, window.size());
  }
  if (!std::ranges::all_of(window, is_fixed)) range.blur();
  return range;
}

ElementRange ElementBounds::of_steps(const Value& value, size_t axis, Expr start, Expr rise, const Window& window) {
  const Stride& stride = window[axis];
  const Expr zero = algebra_.constant(0), slope = algebra_.multiply(rise, stride.step);
  const Expr first = algebra_.add(start, algebra_.multiply(rise, stride.first));
  const Expr last = algebra_.add(first, algebra_.multiply(slope, algebra_.add(stride.count, -1)));
  const bool rises = arithmetic_.proves_order(zero, slope), falls = arithmetic_.proves_order(slope, zero);
  const Expr lower = rises ? first : falls ? last : algebra_.min(first, last);
  const Expr upper = rises ? last : falls ? first : algebra_.max(first, last);
  ElementRange range = arithmetic_.between(lower, upper, value.dtype, true);
  if (range.integers && range.integers->lower.reached) {
    const uint64_t bit = stride.count == algebra_.constant(1) ? 0 : axis_bit(axis, window.size());
    range.rises = falls ? 0 : bit;
    range.falls = rises ? 0 : bit;
  }
  return range;
}

// Axes that keep their sizes, counted from either end and past axes of 1, keep their positions. The rest are mixed.
ElementRange ElementBounds::reshaped(const Derivation& step, const Window& window) {
  const Value& source = *at(step.sources[0]).value;
  if (!source.has_rank || !step.value->has_rank) return some_of(step.sources[0]);
  const Window result = whole_window(*step.value);
  Window taken = whole_window(source);
  std::vector<uint64_t> axes(taken.size());
  const auto is_one = [&](const Stride& axis) { return axis.count == algebra_.constant(1); };
  size_t from = 0, from_end = taken.size(), to = 0, to_end = result.size();
  const auto keep = [&](size_t source_axis, size_t result_axis) {
    taken[source_axis] = window[result_axis];
    axes[source_axis] = axis_bit(result_axis, result.size());
  };
  while (from < from_end && to < to_end) {
    if (is_one(taken[from])) {
      ++from;
    } else if (is_one(result[to])) {
      ++to;
    } else if (taken[from].count == result[to].count) {
      keep(from++, to++);
    } else if (is_one(taken[from_end - 1])) {
      --from_end;
    } else if (is_one(result[to_end - 1])) {
      --to_end;
    } else if (taken[from_end - 1].count == result[to_end - 1].count) {
      keep(--from_end, --to_end);
    } else {
      break;
    }
  }
  uint64_t mixed = 0, scrambled = 0;
  bool is_exact = true;
  for (; to < to_end; ++to) {
    if (is_one(result[to])) continue;
    mixed |= axis_bit(to, result.size());
    is_exact &= window[to].whole;
  }
  for (; from < from_end; ++from) {
    axes[from] = mixed;
    scrambled |= axis_bit(from, taken.size());
  }
  ElementRange range = elsewhere(step.sources[0], taken);
  move_trends(range, axes, scrambled);
  if (!is_exact) range.blur();
  return range;
}

ElementRange ElementBounds::transposed(const Derivation& step, const Window& window) {
  Window taken = window;
  std::vector<uint64_t> axes(window.size());
  for (size_t axis = 0; axis < window.size(); ++axis) {
    taken[algebra_.value(step.numbers[axis])] = window[axis];
    axes[algebra_.value(step.numbers[axis])] = axis_bit(axis, window.size());
  }
  ElementRange range = elsewhere(step.sources[0], taken);
  move_trends(range, axes);
  return range;
}

ElementRange ElementBounds::sliced(const Derivation& step, const Window& window) {
  const Window source = whole_window(*at(step.sources[0]).value);
  Window taken = window;
  Solver& solver = context_.solver();
  uint64_t reversed = 0;
  for (size_t axis = 0; axis < window.size(); ++axis) {
    const Expr first = step.numbers[2 * axis], stride = solver.simplify(step.numbers[2 * axis + 1]);
    Stride& own = taken[axis];
    own.first = solver.simplify(algebra_.add(first, algebra_.multiply(stride, own.first)));
    own.step = algebra_.multiply(stride, own.step);
    // As many positions as the axis has can only be all of them.
    if (own.count != source[axis].count || !algebra_.as_constant(own.step)) {
      own.whole = false;
    } else {
      if (algebra_.value(own.step) < 0) reversed |= axis_bit(axis, window.size());
      own = source[axis];
    }
  }
  ElementRange range = elsewhere(step.sources[0], taken);
  const uint64_t swapped = (range.rises ^ range.falls) & reversed;
  range.rises ^= swapped;
  range.falls ^= swapped;
  return range;
}

ElementRange ElementBounds::repeated(DerivationId source, const Value& result, const Window& window, bool broadcasts) {
  const Value& value = *at(source).value;
  if (!value.has_rank || !result.has_rank || value.dims.size() > window.size()) return some_of(source);
  Window taken = whole_window(value);
  const size_t skipped = window.size() - taken.size();
  uint64_t tiled = 0;
  bool is_exact = true;
  for (size_t axis = 0; axis < taken.size(); ++axis) {
    if (taken[axis].count == context_.solver().simplify(result.dims[skipped + axis])) {
      taken[axis] = window[skipped + axis];
    } else if (taken[axis].count != algebra_.constant(1)) {
      is_exact &= window[skipped + axis].whole;
      if (!broadcasts) tiled |= axis_bit(axis, taken.size());
    }
  }
  ElementRange range = broadcasts ? within(source, taken) : elsewhere(source, taken);
  const uint64_t own_axes = taken.size() == kMaxRank ? UINT64_MAX : (uint64_t{1} << taken.size()) - 1;
  const uint64_t scrambled = (range.rises | range.falls) & tiled;
  range.rises = (range.rises | scrambled) & own_axes;
  range.falls = (range.falls | scrambled) & own_axes;
  if (!is_exact) range.blur();
  return range;
}

ElementRange ElementBounds::joined(const Derivation& step, const Window& window) {
  const auto axis = static_cast<size_t>(algebra_.value(step.numbers[0]));
  const Stride& wanted = window[axis];
  const bool is_run = wanted.step == algebra_.constant(1) || wanted.count == algebra_.constant(1);
  const Expr zero = algebra_.constant(0);
  std::optional<ElementRange> total;
  Cond has_any = kFalse;
  Expr offset = zero;
  size_t parts = 0;
  for (const DerivationId source : step.sources) {
    const Window own = whole_window(*at(source).value);
    Window taken = window;
    taken[axis] = own[axis];
    // A runtime may let an empty part differ from the others, so such a part has no window to speak of.
    Cond has_part = kTrue;
    for (size_t other = 0; other < own.size(); ++other) {
      if (other == axis || own[other].count == context_.solver().simplify(step.value->dims[other])) continue;
      has_part = algebra_.both(has_part, algebra_.equal(own[other].count, step.value->dims[other]));
    }
    if (!wanted.whole && is_run) {
      const Expr start = algebra_.subtract(wanted.first, offset);
      const Expr first = arithmetic_.greatest(start, zero);
      const Expr end = arithmetic_.least(algebra_.add(start, wanted.count), own[axis].count);
      const Expr count = context_.solver().simplify(algebra_.subtract(end, first));
      taken[axis] = {first, algebra_.constant(1), count, first == zero && count == own[axis].count};
    }
    offset = algebra_.add(offset, own[axis].count);
    const Cond is_filled = context_.solver().simplify(algebra_.less(zero, taken[axis].count));
    if (is_filled == kFalse) continue;
    if (!arithmetic_.proves(has_part)) {
      // Where it does differ, the result has elements that come from nowhere.
      return arithmetic_.any(step.value->dtype, step.on_data);
    }
    const ElementRange part = elsewhere(source, taken);
    total = total ? arithmetic_.merged(*total, has_any, part, is_filled) : part;
    has_any = context_.solver().simplify(algebra_.either(has_any, is_filled));
    ++parts;
  }
  if (!total) return arithmetic_.any(step.value->dtype, step.on_data);
  if (parts > 1) total->rises = total->falls |= total->rises | axis_bit(axis, window.size());
  if (!wanted.whole && !is_run) total->blur();
  return *total;
}

ElementRange ElementBounds::gathered(const Derivation& step, const Window& window) {
  const Value &source = *at(step.sources[0]).value, &indices = *at(step.sources[1]).value;
  const auto axis = static_cast<size_t>(algebra_.value(step.numbers[0]));
  const auto first = window.begin() + static_cast<ptrdiff_t>(axis);
  const auto last = first + static_cast<ptrdiff_t>(indices.dims.size());
  const ElementRange picked = arithmetic_.bounded(elsewhere(step.sources[1], Window(first, last)), indices.dtype);
  Window taken(window.begin(), first);
  taken.push_back(whole_axis(source.dims[axis]));
  taken.insert(taken.end(), last, window.end());

  bool is_one_slice = false;
  if (picked.integers) {
    const Expr lower = picked.integers->lower.value, upper = picked.integers->upper.value;
    const Expr size = taken[axis].count;
    const bool from_end = arithmetic_.proves_order(upper, algebra_.constant(-1));
    if (from_end || arithmetic_.proves_order(algebra_.constant(0), lower)) {
      is_one_slice = lower == upper;
      if (is_one_slice)
        taken[axis] = {from_end ? algebra_.add(lower, size) : lower, algebra_.constant(1), algebra_.constant(1),
                       size == algebra_.constant(1)};
    }
  }
  ElementRange range = elsewhere(step.sources[0], taken);
  std::vector<uint64_t> axes(taken.size());
  for (size_t own = 0; own < taken.size(); ++own) {
    if (own != axis) axes[own] = axis_bit(own < axis ? own : own - 1 + indices.dims.size(), window.size());
  }
  move_trends(range, axes);
  if (!is_one_slice) {
    range.blur();
    range.on_data |= picked.on_data;
  }
  return range;
}

ElementRange ElementBounds::operand(const Derivation& step, size_t index, const Window& window) {
  const DerivationId source = step.sources[index];
  return arithmetic_.bounded(repeated(source, *step.value, window, true), at(source).value->dtype);
}

ElementRange ElementBounds::tested(const Derivation& step, const Window& window) {
  const ElementRange a = operand(step, 0, window);
  const Expr zero = algebra_.constant(0), one = algebra_.constant(1);
  // `not a` is `a < 1`.
  const ElementRange b =
      step.sources.size() == 2 ? operand(step, 1, window) : arithmetic_.between(one, one, SYMSHAPE_INT64, true);
  if (!a.integers || !b.integers || (step.sources.size() == 1 && at(step.sources[0]).value->dtype != SYMSHAPE_BOOL)) {
    return arithmetic_.any(step.value->dtype, step.on_data);
  }
  const bool never = arithmetic_.proves_order(b.integers->upper.value, a.integers->lower.value);
  const bool always = algebra_.as_constant(a.integers->upper.value) != INT64_MAX &&
                      arithmetic_.proves_order(algebra_.add(a.integers->upper.value, 1), b.integers->lower.value);
  ElementRange range = arithmetic_.between(always && !never ? one : zero, never ? zero : one, SYMSHAPE_INT64, false);
  range.on_data = !never && !always && step.on_data;
  return range;
}

void ElementBounds::narrow_by(DerivationId test, bool holds) {
  const Derivation& step = at(test);
  if (step.way == Way::invert) return narrow_by(step.sources[0], !holds);
  if (step.way != Way::less || !is_integer_or_bool(at(step.sources[0]).value->dtype)) return;
  // a < b, or else b < a + 1.
  const DerivationId low = step.sources[holds ? 0 : 1], high = step.sources[holds ? 1 : 0];
  const int64_t gap = holds ? 1 : 0;
  const Expr floor = arithmetic_.bounded(some_of(low), at(low).value->dtype).integers->lower.value;
  const Expr ceiling = arithmetic_.bounded(some_of(high), at(high).value->dtype).integers->upper.value;
  const Expr no_floor = algebra_.constant(INT64_MIN), no_ceiling = algebra_.constant(INT64_MAX);
  if (ceiling != no_ceiling) narrowings_.push_back({low, no_floor, algebra_.add(ceiling, -gap)});
  if (floor != no_floor) narrowings_.push_back({high, algebra_.add(floor, gap), no_ceiling});
}

ElementRange ElementBounds::chosen(const Derivation& step, const Window& window) {
  const auto side = [&](bool holds) {
    const size_t count = narrowings_.size();
    narrow_by(step.sources[0], holds);
    ElementRange range = operand(step, holds ? 1 : 2, window);
    narrowings_.resize(count);
    return range;
  };
  const ElementRange test = operand(step, 0, window);
  if (test.integers && test.integers->lower.value == test.integers->upper.value) {
    const Cond is_false = algebra_.is_zero(test.integers->lower.value);
    if (arithmetic_.proves(is_false)) return side(false);
    if (arithmetic_.proves(algebra_.negate(is_false))) return side(true);
  }
  const ElementRange if_true = side(true);
  ElementRange range = arithmetic_.merged(if_true, kTrue, side(false), kTrue);
  range.blur();
  range.on_data |= test.on_data;
  return range;
}

}  // namespace symshape::core
