// The host's functions for formulas and conditions.
#include "core/abi/host_table.hpp"
#include "core/abi/op_call.hpp"
#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/infer/plain_integers.hpp"

namespace symshape::core {
namespace {

// What `build` makes, simplified; or, if that cannot be kept, an open symbol within `range()`.
template <class Build, class Range>
symshape_dim formula(symshape_op& op, Build build, Range range) {
  try {
    const Expr e = op.context().solver().simplify(build());
    if (op.algebra().written_size(e) <= kMaxFormulaSize) return op.to_dim(e);
    return op.to_dim(op.context().open_in_place_of_formula(op.site().node, op.context().solver().bounds(e)));
  } catch (const Unrepresentable&) {
    return op.to_dim(op.context().open_in_place_of_formula(op.site().node, range()));
  }
}

// Likewise, a condition that cannot be kept becomes one that nothing decides.
template <class Build>
symshape_cond condition(symshape_op& op, Build build) {
  try {
    if (const Cond built = build(); op.algebra().written_size(built) <= 4 * kMaxFormulaSize) return op.to_cond(built);
  } catch (const Unrepresentable&) {
    // As for one that is too large.
  }
  return op.to_cond(op.algebra().is_zero(op.context().open_in_place_of_formula(op.site().node, {0, 1})));
}

Expr apply(symshape_op& op, int32_t operation, Expr a, Expr b) {
  Algebra& algebra = op.algebra();
  switch (operation) {
    case SYMSHAPE_ADD: return algebra.add(a, b);
    case SYMSHAPE_SUBTRACT: return algebra.subtract(a, b);
    case SYMSHAPE_MULTIPLY: return algebra.multiply(a, b);
    case SYMSHAPE_FLOOR_DIVIDE:
      if (algebra.as_constant(b) == 0) op.context().refuse(op.site(), "it divides by zero");
      return algebra.floor_div(a, b);
    case SYMSHAPE_MIN: return algebra.min(a, b);
    case SYMSHAPE_MAX: return algebra.max(a, b);
    case SYMSHAPE_BROADCAST: return algebra.broadcast(a, b);
    default: op.misuse("asked for the unknown operation " + std::to_string(operation));
  }
}

Interval range_of(int32_t operation, Interval a, Interval b) {
  switch (operation) {
    case SYMSHAPE_ADD: return a + b;
    case SYMSHAPE_SUBTRACT: return a + b * Interval{-1, -1};
    case SYMSHAPE_MULTIPLY: return a * b;
    case SYMSHAPE_FLOOR_DIVIDE: return floor_div(a, b);
    default: return hull(a, b);
  }
}

symshape_outcome compute(symshape_op* op, int32_t operation, symshape_dim a, symshape_dim b, symshape_dim* result) {
  return with_op(op, [&] {
    const Expr x = op->from(a);
    const Expr y = op->from(b);
    Solver& solver = op->context().solver();
    op->given(result) = formula(
        *op, [&] { return apply(*op, operation, x, y); },
        [&] { return range_of(operation, solver.bounds(x), solver.bounds(y)); });
  });
}

symshape_outcome choose(symshape_op* op, symshape_cond test, symshape_dim if_true, symshape_dim if_false,
                        symshape_dim* result) {
  return with_op(op, [&] {
    const Expr x = op->from(if_true);
    const Expr y = op->from(if_false);
    Solver& solver = op->context().solver();
    op->given(result) = formula(
        *op, [&] { return op->algebra().select(solver.simplify(op->from(test)), x, y); },
        [&] { return hull(solver.bounds(x), solver.bounds(y)); });
  });
}

symshape_outcome scale(symshape_op* op, symshape_dim size, float factor, symshape_dim* result) {
  return with_op(op, [&] {
    const auto truncated = [&] {
      const Expr product = op->algebra().product_of({op->from(size), factor, true});
      return to_integer(op->context(), op->site().node, RealOp::trunc, product);
    };
    op->given(result) = formula(*op, truncated, [] { return Interval{}; });
  });
}

symshape_outcome guard(symshape_op* op, symshape_dim number, int64_t lower, int64_t upper, int32_t* taken) {
  return with_op(op, [&] {
    GuardLog& guards = op->context().guards();
    const bool holds = guards.holds_up_to(kPlainIntegerSize, op->from(number), {lower, upper});
    op->given(taken) = holds ? 1 : 0;
    if (holds) guards.add(op->site().node, op->from(number), {lower, upper});
  });
}

symshape_outcome make_unknown(symshape_op* op, const symshape_dim* lower, const symshape_dim* upper,
                              symshape_dim* result) {
  return with_op(op, [&] {
    const auto bound = [&](const symshape_dim* dim) {
      return dim == nullptr ? std::nullopt : std::optional(op->from(*dim));
    };
    op->given(result) = formula(
        *op, [&] { return op->context().bounded_symbol(op->site(), bound(lower), bound(upper)); },
        [] { return Interval{}; });
  });
}

symshape_outcome compare(symshape_op* op, int32_t relation, symshape_dim a, symshape_dim b, symshape_cond* result) {
  return with_op(op, [&] {
    const Expr x = op->from(a);
    const Expr y = op->from(b);
    Algebra& algebra = op->algebra();
    op->given(result) = condition(*op, [&] {
      switch (relation) {
        case SYMSHAPE_EQUAL: return algebra.equal(x, y);
        case SYMSHAPE_NOT_EQUAL: return algebra.not_equal(x, y);
        case SYMSHAPE_LESS: return algebra.less(x, y);
        case SYMSHAPE_LESS_EQUAL: return algebra.at_least(y, x);
        case SYMSHAPE_BROADCASTABLE: return algebra.broadcastable({{x, y}});
        default: op->misuse("asked for the unknown relation " + std::to_string(relation));
      }
    });
  });
}

symshape_outcome connect(symshape_op* op, int32_t connective, symshape_cond a, symshape_cond b, symshape_cond* result) {
  return with_op(op, [&] {
    op->given(result) = condition(*op, [&] {
      if (connective == SYMSHAPE_NOT) return op->algebra().negate(op->from(a));
      if (connective == SYMSHAPE_AND) return op->algebra().both(op->from(a), op->from(b));
      if (connective == SYMSHAPE_OR) return op->algebra().either(op->from(a), op->from(b));
      op->misuse("asked for the unknown connective " + std::to_string(connective));
    });
  });
}

symshape_outcome decide(symshape_op* op, symshape_cond test, int32_t* truth) {
  static_assert(static_cast<int>(Truth::refuted) == SYMSHAPE_REFUTED &&
                static_cast<int>(Truth::proved) == SYMSHAPE_PROVED &&
                static_cast<int>(Truth::undecided) == SYMSHAPE_UNDECIDED);
  return with_op(op, [&] { op->given(truth) = static_cast<int32_t>(op->context().solver().decide(op->from(test))); });
}

symshape_outcome get_bounds(symshape_op* op, symshape_dim dim, int64_t* lower, int64_t* upper) {
  return with_op(op, [&] {
    const Interval range =
        dim.handle == 0 ? Interval{dim.constant, dim.constant} : op->context().solver().bounds(op->from(dim));
    int64_t& greatest = op->given(upper);
    op->given(lower) = range.lower;
    greatest = range.upper;
  });
}

// `rest - step*counter >= 0` is `counter < rest // step + 1`; of several such, the least counts.
std::optional<Expr> limit_on(Algebra& algebra, Cond test, Expr counter) {
  std::optional<Expr> limit;
  for (const Cond part : algebra.kind(test) == Kind::all ? algebra.operands(test) : std::span(&test, 1)) {
    if (algebra.kind(part) != Kind::is_nonnegative) return std::nullopt;
    const Expr margin = algebra.operands(part)[0];
    const Expr rest = algebra.substitute(margin, counter, algebra.constant(0));
    const std::optional<int64_t> step =
        algebra.as_constant(algebra.subtract(rest, algebra.substitute(margin, counter, algebra.constant(1))));
    if (!step || *step <= 0 || algebra.add(margin, algebra.multiply(counter, *step)) != rest) return std::nullopt;
    const std::vector<SymbolId> symbols = algebra.symbols_in(rest);
    if (!symbols.empty() && symbols.back() > algebra.sole_symbol(counter)) return std::nullopt;
    const Expr own = algebra.add(algebra.floor_div(rest, *step), 1);
    limit = limit ? algebra.min(*limit, own) : own;
  }
  return limit;
}

symshape_outcome find_limit(symshape_op* op, symshape_cond test, symshape_dim counter, int32_t* found,
                            symshape_dim* limit) {
  return with_op(op, [&] {
    symshape_dim& target = op->given(limit);
    std::optional<Expr> e;
    try {
      if (op->algebra().kind(op->from(counter)) == Kind::symbol)
        e = limit_on(op->algebra(), op->from(test), op->from(counter));
      if (e) e = op->context().solver().simplify(*e);
    } catch (const Unrepresentable&) {
      e.reset();
    }
    op->given(found) = e ? 1 : 0;
    if (e) target = op->to_dim(*e);
  });
}

symshape_outcome require(symshape_op* op, symshape_cond test, const char* message) {
  return with_op(op, [&] {
    const Cond needed = op->trusted() == kTrue
                            ? op->from(test)
                            : op->algebra().either(op->algebra().negate(op->trusted()), op->from(test));
    op->context().require(op->site(), needed, &op->given(message));
  });
}

symshape_outcome doubt_unless(symshape_op* op, symshape_cond test, const char* what) {
  return with_op(op, [&] { op->doubt_unless(op->from(test), printable(&op->given(what))); });
}

symshape_outcome reject(symshape_op* op, const char* message) {
  return with_op(op, [&] { op->reject(&op->given(message)); });
}

symshape_outcome report_fault(symshape_op* op, const char* message) {
  return with_op(op, [&] { op->misuse("reported a fault: " + printable(&op->given(message))); });
}

}  // namespace

void add_formula_functions(symshape_host& table) {
  table.compute = compute;
  table.select = choose;
  table.scale32 = scale;
  table.make_unknown = make_unknown;
  table.compare = compare;
  table.connect = connect;
  table.decide = decide;
  table.get_bounds = get_bounds;
  table.find_limit = find_limit;
  table.require = require;
  table.doubt_unless = doubt_unless;
  table.reject = reject;
  table.report_fault = report_fault;
  table.guard = guard;
}

}  // namespace symshape::core
