// The C that every guard has, with `$` for its prefix. It mirrors core/plan and core/memory/arena_plan.cpp, and
// tests/guard holds it to their answers.
#pragma once

#include <string_view>

namespace symshape::host::guard_source {

inline constexpr std::string_view kIntroduction =
    R"c(/* Written by `symshape guard`. It checks a request to one model, and gives the output shapes.
 * It is C99 that needs no library, allocates nothing and keeps no state.
 *
 *   const int64_t shape[] = {1, 3, 64, 64};
 *   const $_input inputs[] = {{shape, 4, NULL, 0}};
 *   $_result result;
 *   if ($_check(inputs, 1, &result) < $_valid) puts(result.reason);
 */
)c";

inline constexpr std::string_view kInterface = R"c(
enum {
  $_error = -1, /* the request is malformed, or a size does not fit in 64 bits */
  $_invalid = 0,
  $_valid = 1,
  $_undecided = 2 /* nothing is known to fail; the outputs hold provided that the request runs */
};

typedef struct $_input {
  const int64_t* shape;
  size_t rank;
  const int64_t* elements; /* of an input whose contents set sizes; may be NULL */
  size_t element_count;
} $_input;

typedef struct $_output {
  int64_t rank;               /* -1 for a list, and where it is not known */
  int64_t shape[$_max_rank];  /* -1 where a size has no bound */
  int64_t bytes;              /* likewise */
  int exact;                  /* otherwise sizes that depend on data, and the bytes, are upper bounds */
} $_output;

/* Inclusive bounds on a number. */
typedef struct $_cell {
  int64_t lower, upper;
} $_cell;

typedef struct $_result {
  const char* reason; /* why the request is not valid, or "" */
  $_output outputs[$_output_count + 1];
  int formulas_hold; /* otherwise the request is undecided, and no size is known */
  /* The rest is working space. */
  int stage, has_sizes;
  $_cell cells[$_cell_count + 1];
} $_result;

/* Gives one of the verdicts above. The inputs are in the model's order. Only `reason` is set for an error or an invalid
 * request. */
static inline int $_check(const $_input* inputs, size_t count, $_result* result);

/* These give NULL past the last. A name is cut to 4,000 bytes. */
static inline const char* $_input_name(size_t index);
static inline const char* $_output_name(size_t index);
)c";

inline constexpr std::string_view kValuesInterface = R"c(
/* In place of an offset. */
enum {
  $_needs_no_room = -1,   /* a weight, a view of one, or a list of known length */
  $_left_to_runtime = -2  /* as a rule, because its size has no bound */
};

/* The values are those of symshape's graph. The name is "" for one that the model does not name. */
static inline const char* $_value_name(size_t index);
)c";

inline constexpr std::string_view kArenaInterface = R"c(
/* One block of memory for the inputs and all that is computed from them. A view has its operand's offset. */
typedef struct $_arena {
  int64_t bytes;
  int64_t live_bytes; /* the most that the placed values take at any one op, each rounded up to the alignment */
  int is_complete;    /* only unused values, if any, are left to the runtime */
  int64_t offsets[$_value_count + 1];
  /* The rest is working space. */
  int64_t formula_bytes[$_formula_count], room[$_formula_count], heights[$_level_count];
} $_arena;

/* Lays out the arena for a request that $_check found valid or undecided. Gives 0 after any other verdict, and if the
 * arena's bytes do not fit in 64 bits. */
static inline int $_place(const $_result* result, $_arena* arena);
)c";

inline constexpr std::string_view kLayoutInterface = R"c(
/* One arena for every request, to allocate once. It holds after a valid verdict, and after an undecided one that sets
 * `formulas_hold`. It is complete if only unused values, if any, are left to the runtime. */
)c";

inline constexpr std::string_view kTableTypes = R"c(
/* ---- Nothing below is for the caller. Each table ends with a spare row. ---- */

enum {
  $_is_symbol, $_is_sum, $_is_product, $_is_floor_div, $_is_min, $_is_max, $_is_broadcast, $_is_select,
  $_is_rounded, $_is_real_constant, $_is_real, $_is_zero, $_is_nonzero, $_is_nonnegative, $_is_all, $_is_any,
  $_is_broadcastable, $_is_not_broadcastable
};
enum {
  $_real_from_integer, $_real_to_bfloat16, $_real_to_float16, $_real_to_float32, $_real_add, $_real_subtract,
  $_real_multiply, $_real_divide, $_real_min, $_real_max, $_real_negate, $_real_abs, $_real_sqrt, $_real_floor,
  $_real_ceil, $_real_trunc, $_real_round, $_real_select, $_real_maybe_float16, $_real_near
};

typedef struct { uint32_t slot; int64_t lower, upper; } $_range;
typedef struct { uint32_t slot; int64_t coefficient; } $_operand;
typedef struct { int kind; uint32_t result, first, count; int64_t value; } $_step;
typedef struct { uint32_t slot; int cause; const char* failure; } $_test;
typedef struct { int64_t rank, bits; uint32_t first, element_count; const char* failure; } $_tensor;
typedef struct {
  const $_range* initial; size_t initial_count;
  const $_operand* operands;
  const $_step* steps; size_t step_count;
  const $_test* places; /* of the tensors' sizes and elements */
  const $_tensor* inputs;
  const $_tensor* outputs;
  const $_range* guards; size_t guard_count;
  const $_test* voiding_doubts; size_t voiding_count;
  const $_test* conditions; size_t condition_count;
  const $_test* doubts; size_t doubt_count;
} $_stage;
)c";

inline constexpr std::string_view kArenaTableTypes = R"c(
typedef struct { int64_t bits; uint32_t first, count; int is_read; } $_formula;
typedef struct { uint32_t formula; int32_t count; } $_change;
typedef struct { uint32_t a, b, formula; } $_level;
typedef struct { uint32_t summit, level_count; const uint32_t* places; } $_stack;
typedef struct {
  int holds, is_complete;
  const $_formula* formulas; size_t formula_count;
  const uint32_t* dims;
  const $_change* changes;
  const uint32_t* moment_ends; size_t moment_count;
  const $_level* levels;
  const $_stack* stacks; size_t stack_count;
} $_arena_stage;
)c";

inline constexpr std::string_view kIntegers = R"c(
/* A lower bound of INT64_MIN and an upper bound of INT64_MAX mean that there is none. A cell with no value is {1, 0},
 * and one that overflowed {2, 0}. A condition is 0, 1 or both. */
static inline $_cell $_span(int64_t lower, int64_t upper) {
  $_cell cell;
  cell.lower = lower;
  cell.upper = upper;
  return cell;
}
static inline $_cell $_exactly(int64_t n) { return $_span(n, n); }
static inline $_cell $_anything(void) { return $_span(INT64_MIN, INT64_MAX); }
static inline $_cell $_undefined(void) { return $_span(1, 0); }
static inline $_cell $_overflowed(void) { return $_span(2, 0); }
static inline int $_same($_cell a, $_cell b) { return a.lower == b.lower && a.upper == b.upper; }
static inline int $_equals($_cell a, int64_t n) { return a.lower == n && a.upper == n; }
static inline int $_empty($_cell a) { return a.lower > a.upper; }
static inline int $_exact($_cell a) { return a.lower == a.upper; }
static inline int $_contains($_cell a, int64_t n) { return a.lower <= n && n <= a.upper; }
static inline int64_t $_min(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t $_max(int64_t a, int64_t b) { return a < b ? b : a; }
static inline $_cell $_hull($_cell a, $_cell b) { return $_span($_min(a.lower, b.lower), $_max(a.upper, b.upper)); }
static inline $_cell $_meet($_cell a, $_cell b) { return $_span($_max(a.lower, b.lower), $_min(a.upper, b.upper)); }
/* Bounds that saturated must not pass for an exact number. */
static inline $_cell $_outward($_cell a) { return $_span($_min(a.lower, INT64_MAX - 1), $_max(a.upper, INT64_MIN + 1)); }

/* These three saturate, and then set the flag. */
static inline int64_t $_add(int64_t a, int64_t b, int* overflowed) {
  if (b > 0 ? a <= INT64_MAX - b : a >= INT64_MIN - b) return a + b;
  *overflowed = 1;
  return b > 0 ? INT64_MAX : INT64_MIN;
}
static inline int64_t $_multiply(int64_t a, int64_t b, int* overflowed) {
  const uint64_t x = a < 0 ? 0 - (uint64_t)a : (uint64_t)a, y = b < 0 ? 0 - (uint64_t)b : (uint64_t)b;
  const int is_negative = (a < 0) != (b < 0);
  if ((x | y) >> 31 == 0 || x == 0 || y <= ((uint64_t)INT64_MAX + (uint64_t)is_negative) / x) return a * b;
  *overflowed = 1;
  return is_negative ? INT64_MIN : INT64_MAX;
}
static inline int64_t $_divide(int64_t a, int64_t b, int* overflowed) {
  if (a != INT64_MIN || b != -1) return a / b - (a % b != 0 && (a < 0) != (b < 0));
  *overflowed = 1;
  return INT64_MAX;
}

static inline $_cell $_bounded_sum($_cell a, $_cell b) {
  int ignored = 0;
  return $_outward($_span(a.lower == INT64_MIN || b.lower == INT64_MIN ? INT64_MIN : $_add(a.lower, b.lower, &ignored),
                          a.upper == INT64_MAX || b.upper == INT64_MAX ? INT64_MAX : $_add(a.upper, b.upper, &ignored)));
}

/* The products or the quotients of their ends. A divisor has one sign. */
static inline $_cell $_corners($_cell a, $_cell b, int divides) {
  $_cell all = $_span(INT64_MAX, INT64_MIN);
  int ignored = 0;
  for (int i = 0; i < 4; ++i) {
    const int64_t x = i & 1 ? a.upper : a.lower, y = i & 2 ? b.upper : b.lower;
    const int x_is_endless = x == (i & 1 ? INT64_MAX : INT64_MIN), y_is_endless = y == (i & 2 ? INT64_MAX : INT64_MIN);
    const int is_negative = (x < 0) != (y < 0);
    int64_t corner = divides ? $_divide(x, y, &ignored) : $_multiply(x, y, &ignored);
    if (x_is_endless || y_is_endless) corner = is_negative ? INT64_MIN : INT64_MAX;
    if (divides && y_is_endless && !x_is_endless) corner = -is_negative;
    all = $_hull(all, $_exactly(x == 0 || y == 0 ? 0 : corner));
  }
  return $_outward(all);
}
static inline $_cell $_bounded_product($_cell a, $_cell b) { return $_equals(b, 1) ? a : $_corners(a, b, 0); }
static inline $_cell $_bounded_quotient($_cell a, $_cell b) {
  $_cell all = $_span(INT64_MAX, INT64_MIN);
  if ($_equals(b, 0)) return $_anything();
  if (b.lower < 0) all = $_corners(a, $_span(b.lower, $_min(b.upper, -1)), 1);
  return b.upper > 0 ? $_hull(all, $_corners(a, $_span($_max(b.lower, 1), b.upper), 1)) : all;
}

static inline $_cell $_select($_cell condition, $_cell a, $_cell b) {
  if ($_empty(condition)) return condition;
  if ($_exact(condition)) return condition.lower != 0 ? a : b;
  if ($_same(a, $_overflowed()) || $_same(b, $_overflowed())) return $_anything();
  return $_empty(a) ? b : $_empty(b) ? a : $_hull(a, b);
}
)c";

inline constexpr std::string_view kNoFloats = R"c(
/* This model computes no size in floating point. */
static inline $_cell $_float_step(const $_step* step, $_cell a, $_cell b) {
  (void)step, (void)a, (void)b;
  return $_undefined();
}
)c";

inline constexpr std::string_view kFloats = R"c(
#include <float.h>
#if DBL_MANT_DIG != 53 || FLT_EVAL_METHOD == 2 || defined(__FAST_MATH__) || __FINITE_MATH_ONLY__ + 0
#error "this model computes sizes in floating point, which needs IEEE 754 doubles without -ffast-math or x87 arithmetic"
#endif

/* A float's cell holds its place in the order of all doubles. Each step is one operation in float64. */
typedef struct { double lower, upper; } $_reals;
typedef union { double real; int64_t bits; } $_pun;

static inline double $_real_at(int64_t place) {
  $_pun pun;
  pun.bits = place < 0 ? -place : place;
  return place < 0 ? -pun.real : pun.real;
}
static inline int64_t $_bits_of(double x) {
  $_pun pun;
  pun.real = x;
  return pun.bits;
}
static inline int64_t $_place_of(double x) { return x < 0 ? -($_bits_of(x) & INT64_MAX) : $_bits_of(x) & INT64_MAX; }
/* Infinity for 1024. */
static inline double $_two_to(int exponent) { return $_real_at((int64_t)(exponent + 1023) << 52); }
static inline int $_exponent_of(double x) { return (int)(($_bits_of(x) & INT64_MAX) >> 52) - 1022; }
static inline double $_least(double a, double b) { return b < a ? b : a; }
static inline double $_greatest(double a, double b) { return a < b ? b : a; }
static inline $_reals $_between(double lower, double upper) {
  $_reals range;
  range.lower = lower;
  range.upper = upper;
  return range;
}
static inline $_reals $_all_reals(void) { return $_between(-$_two_to(1024), $_two_to(1024)); }
static inline $_reals $_real_hull($_reals a, $_reals b) {
  return $_between($_least(a.lower, b.lower), $_greatest(a.upper, b.upper));
}
static inline $_reals $_reals_in($_cell cell) {
  return $_same(cell, $_anything()) ? $_all_reals() : $_between($_real_at(cell.lower), $_real_at(cell.upper));
}

/* To the nearest multiple of 2^exponent, with ties to even: a sum this large has no digits below that. */
static inline double $_nearest(double x, int exponent) {
  const double large = $_two_to(exponent + 52), size = x < 0 ? -x : x;
  const volatile double sum = size + large;
  return size >= large ? x : x < 0 ? large - sum : sum - large;
}
static inline double $_narrowed(double x, int digits, int least_exponent, int greatest_exponent) {
  const int exponent = $_exponent_of(x);
  if (exponent <= greatest_exponent) x = $_nearest(x, (exponent < least_exponent ? least_exponent : exponent) - digits);
  return $_exponent_of(x) <= greatest_exponent ? x : x < 0 ? -$_two_to(1024) : $_two_to(1024);
}
static inline double $_floor(double x) { return $_nearest(x, 0) > x ? $_nearest(x, 0) - 1 : $_nearest(x, 0); }

/* Digit by digit, to one more than a double has. A root is never halfway between two doubles. */
static inline double $_sqrt(double x) {
  const int scale = x < 1 ? 54 : 0; /* so that it is not subnormal */
  const double scaled = x * $_two_to(2 * scale);
  const int exponent = $_exponent_of(scaled) - 1, is_odd = exponent % 2 != 0;
  uint64_t digits = (((uint64_t)$_bits_of(scaled) << 11) | ((uint64_t)1 << 63)) >> (1 - is_odd), root = 0, rest = 0;
  if (x <= 0 || exponent == 1024) return x;
  for (int i = 0; i < 54; ++i, digits <<= 2) {
    rest = rest << 2 | digits >> 62;
    root <<= 1;
    if (rest > 2 * root) rest -= 2 * root++ + 1;
  }
  return (double)(int64_t)((root + 1) >> 1) * $_two_to((exponent - is_odd) / 2 - 52 - scale);
}

static inline double $_real_value(int64_t op, double a, double b) {
  volatile double result = a; /* so that two steps are never fused */
  switch (op) {
    case $_real_to_bfloat16: result = $_narrowed(a, 8, -125, 128); break;
    case $_real_to_float16: result = $_narrowed(a, 11, -13, 16); break;
    case $_real_to_float32: result = $_narrowed(a, 24, -125, 128); break;
    case $_real_add: result = a + b; break;
    case $_real_multiply: result = a * b; break;
    case $_real_divide: result = $_place_of(b) != 0 ? a / b : a * ($_bits_of(b) < 0 ? -$_two_to(1024) : $_two_to(1024)); break;
    case $_real_min: result = $_least(a, b); break;
    case $_real_max: result = $_greatest(a, b); break;
    case $_real_floor: result = $_floor(a); break;
    case $_real_ceil: result = -$_floor(-a); break;
    case $_real_trunc: result = a < 0 ? -$_floor(-a) : $_floor(a); break;
    case $_real_round: result = $_nearest(a, 0); break;
    default: break;
  }
  return result;
}

static inline $_reals $_real_corners(int64_t op, $_reals a, $_reals b) {
  $_reals all = $_between($_two_to(1024), -$_two_to(1024));
  for (int i = 0; i < 4; ++i) {
    double corner = $_real_value(op, i & 1 ? a.upper : a.lower, i & 2 ? b.upper : b.lower);
    if ($_place_of(corner) > $_place_of($_two_to(1024))) corner = 0; /* a NaN */
    all = $_real_hull(all, $_between(corner, corner));
  }
  return all;
}

/* It is empty if the float is never finite. */
static inline $_reals $_real_range(int64_t op, $_reals a, $_reals b) {
  switch (op) {
    case $_real_subtract: return $_between(a.lower - b.upper, a.upper - b.lower);
    case $_real_multiply: return $_real_corners(op, a, b);
    case $_real_divide:
      if (b.lower >= 0 && b.upper <= 0) return $_between(1, 0);
      if (b.lower < 0 && b.upper > 0) return $_all_reals();
      return $_real_corners(op, a, $_between(b.lower, $_place_of(b.upper) == 0 ? -0.0 : b.upper));
    case $_real_negate: return $_between(-a.upper, -a.lower);
    case $_real_abs: return $_between($_greatest($_greatest(a.lower, -a.upper), 0), $_greatest(a.upper, -a.lower));
    case $_real_sqrt: return a.upper < 0 ? $_between(1, 0) : $_between($_sqrt($_greatest(a.lower, 0)), $_sqrt(a.upper));
    case $_real_maybe_float16:
      return $_real_hull(a, $_between($_narrowed(a.lower, 11, -13, 16), $_narrowed(a.upper, 11, -13, 16)));
    case $_real_near: return $_real_corners($_real_multiply, a, $_between(1 - $_two_to(-23), 1 + $_two_to(-23)));
    default: return $_between($_real_value(op, a.lower, b.lower), $_real_value(op, a.upper, b.upper));
  }
}

static inline $_cell $_float_step(const $_step* step, $_cell a, $_cell b) {
  $_reals range = $_all_reals();
  const double limit = $_two_to(63);
  if ($_empty(a) || $_empty(b)) return $_empty(a) ? a : b;
  if (step->value == $_real_from_integer) {
    if (a.lower != INT64_MIN || $_exact(a)) range.lower = (double)a.lower;
    if (a.upper != INT64_MAX || $_exact(a)) range.upper = (double)a.upper;
  } else {
    range = $_real_range(step->value, $_reals_in(a), $_reals_in(step->kind == $_is_real ? b : a));
  }
  if (range.lower > range.upper || range.lower > DBL_MAX || range.upper < -DBL_MAX) return $_overflowed();
  if (step->kind == $_is_real) return $_span($_place_of(range.lower), $_place_of(range.upper));
  if (range.lower >= limit || range.upper <= -limit) return $_overflowed();
  a = $_meet(b, $_span(range.lower > -limit ? (int64_t)range.lower : INT64_MIN,
                       range.upper < limit ? (int64_t)range.upper : INT64_MAX));
  return $_empty(a) ? $_overflowed() : a;
}
)c";

inline constexpr std::string_view kChecking = R"c(
static inline $_cell $_arithmetic(const $_step* step, const $_operand* of, const $_cell* cells, int exact) {
  $_cell total = step->kind == $_is_sum ? $_exactly(step->value) : cells[of[0].slot];
  int overflowed = 0;
  for (uint32_t i = step->kind == $_is_sum ? 0 : 1; i < step->count; ++i) {
    const $_cell x = cells[of[i].slot];
    if (step->kind == $_is_sum) {
      total = exact ? $_exactly($_add(total.lower, $_multiply(x.lower, of[i].coefficient, &overflowed), &overflowed))
                    : $_bounded_sum(total, $_bounded_product(x, $_exactly(of[i].coefficient)));
    } else if (exact && x.lower == 0) {
      return step->kind == $_is_product ? x : $_undefined();
    } else if (step->kind == $_is_product) {
      total = exact ? $_exactly($_multiply(total.lower, x.lower, &overflowed)) : $_bounded_product(total, x);
    } else {
      total = exact ? $_exactly($_divide(total.lower, x.lower, &overflowed)) : $_bounded_quotient(total, x);
    }
  }
  return overflowed ? $_overflowed() : exact ? total : $_outward(total);
}

/* The result is some operand, and equals every operand that cannot be 1. */
static inline $_cell $_broadcast(const $_step* step, const $_operand* of, const $_cell* cells) {
  $_cell some = $_exactly(1), forced = $_anything(), other = $_exactly(1);
  int surely = 1;
  for (uint32_t i = 0; i < step->count; ++i) {
    const $_cell size = cells[of[i].slot];
    some = $_hull(some, size);
    if (!$_contains(size, 1)) forced = $_meet(forced, size);
    if ($_equals(size, 1)) continue;
    if (!$_equals(other, 1) && (!$_exact(other) || !$_same(other, size))) surely = 0;
    other = size;
  }
  if (step->kind == $_is_broadcastable) return $_span(surely, !$_empty(forced));
  if (step->kind == $_is_not_broadcastable) return $_span($_empty(forced), !surely);
  return $_empty(forced) ? $_undefined() : $_contains(forced, 1) ? some : forced;
}

static inline $_cell $_junction(const $_step* step, const $_operand* of, const $_cell* cells, int64_t deciding) {
  const $_cell either = $_span(0, 1);
  $_cell result = $_exactly(1 - deciding);
  for (uint32_t i = 0; i < step->count; ++i) {
    const $_cell x = cells[of[i].slot];
    if ($_equals(x, deciding)) return x;
    /* One that may yet decide outranks an overflow, which outranks one that is undefined. */
    if ($_same(x, either) || (!$_same(result, either) && !$_same(result, $_overflowed()) && $_empty(x))) result = x;
  }
  return result;
}

static inline $_cell $_evaluate(const $_step* step, const $_operand* of, const $_cell* cells) {
  const int kind = step->kind;
  $_cell first, bounds;
  int exact = 1;
  if (kind == $_is_real_constant) return $_exactly(step->value);
  if (kind == $_is_all || kind == $_is_any) return $_junction(step, of, cells, kind == $_is_any);
  bounds = first = cells[of[0].slot];
  if (kind == $_is_select || (kind == $_is_real && step->value == $_real_select)) {
    return $_select(first, cells[of[1].slot], cells[of[2].slot]);
  }
  if (kind == $_is_real || kind == $_is_rounded) return $_float_step(step, first, cells[of[step->count - 1].slot]);
  if (kind == $_is_symbol) { /* an open one, with its range and its two bounds */
    if (!$_empty(cells[of[1].slot])) bounds.lower = $_max(bounds.lower, cells[of[1].slot].lower);
    if (!$_empty(cells[of[2].slot])) bounds.upper = $_min(bounds.upper, cells[of[2].slot].upper);
    return $_empty(bounds) ? first : bounds;
  }
  for (uint32_t i = 0; i < step->count; ++i) {
    const $_cell x = cells[of[i].slot];
    if ($_empty(x)) return x;
    exact &= $_exact(x);
    if (kind == $_is_min) bounds = $_span($_min(bounds.lower, x.lower), $_min(bounds.upper, x.upper));
    if (kind == $_is_max) bounds = $_span($_max(bounds.lower, x.lower), $_max(bounds.upper, x.upper));
  }
  switch (kind) {
    case $_is_min:
    case $_is_max: return bounds;
    case $_is_sum:
    case $_is_product:
    case $_is_floor_div: return $_arithmetic(step, of, cells, exact);
    case $_is_zero: return $_span($_equals(first, 0), $_contains(first, 0));
    case $_is_nonzero: return $_span(!$_contains(first, 0), !$_equals(first, 0));
    case $_is_nonnegative: return $_span(first.lower >= 0, first.upper >= 0);
    default: return $_broadcast(step, of, cells);
  }
}

/* The bytes at the greatest sizes, or -1 if they overflow. */
static inline int64_t $_packed_bytes(const $_tensor* tensor, const $_test* dims, const $_cell* cells) {
  int64_t count = 1, bytes;
  int overflowed = 0;
  for (int64_t axis = 0; axis < tensor->rank; ++axis) {
    if (cells[dims[axis].slot].upper <= 0) return 0;
    count = $_multiply(count, cells[dims[axis].slot].upper, &overflowed);
  }
  bytes = $_add($_multiply(count / 8, tensor->bits, &overflowed), (count % 8 * tensor->bits + 7) / 8, &overflowed);
  return overflowed || bytes == INT64_MAX ? -1 : bytes;
}

/* Gives an empty cell if the size has no value or overflows. */
static inline $_cell $_size_output(const $_tensor* tensor, const $_test* dims, const $_cell* cells, $_output* output) {
  int is_bounded = 1;
  output->exact = tensor->rank >= 0;
  for (int64_t axis = 0; axis < tensor->rank; ++axis) {
    const $_cell size = cells[dims[axis].slot];
    if ($_empty(size) || size.upper < 0) return $_empty(size) ? size : $_undefined();
    output->shape[axis] = $_exact(size) || size.upper != INT64_MAX ? size.upper : -1;
    output->exact &= $_exact(size);
    is_bounded &= size.upper != INT64_MAX;
  }
  if (tensor->rank < 0 || tensor->bits == 0) return $_anything();
  output->bytes = $_packed_bytes(tensor, dims, cells);
  if (output->exact && output->bytes < 0) return $_overflowed();
  if (!output->exact && !is_bounded && output->bytes != 0) output->bytes = -1;
  return $_anything();
}

static inline int $_answer($_result* result, int verdict, const char* reason) {
  result->reason = reason;
  result->has_sizes = verdict >= $_valid;
  return verdict;
}

/* A cell starts as a fixed size or a symbol's range, and shrinks to the first number given for it. */
static inline void $_narrow(const $_test* place, int64_t number, $_cell* cells, const char** failure) {
  if (*failure == NULL && !$_contains(cells[place->slot], number)) *failure = place->failure;
  cells[place->slot] = $_exactly(number);
}

/* Gives an error's text, or NULL. */
static inline const char* $_bind(const $_tensor* tensor, const $_test* places, const $_input* input, $_cell* cells,
                                 const char** failure) {
  int64_t bytes = $_max(tensor->bits / 8, 1);
  int overflowed = 0;
  for (size_t axis = 0; axis < input->rank; ++axis) {
    if (input->shape[axis] < 0) return $_negative_size_text;
    bytes = $_multiply(bytes, $_max(input->shape[axis], 1), &overflowed);
  }
  if (overflowed) return $_overflow_text;
  if (tensor->rank < 0) return NULL;
  if (input->rank != (size_t)tensor->rank) {
    if (*failure == NULL) *failure = tensor->failure;
    return NULL;
  }
  for (size_t axis = 0; axis < input->rank; ++axis) $_narrow(places++, input->shape[axis], cells, failure);
  if (tensor->element_count == 0 || input->element_count == 0) return NULL;
  if (input->element_count != tensor->element_count) return *failure == NULL ? $_element_count_text : NULL;
  for (size_t i = 0; i < input->element_count; ++i) $_narrow(places++, input->elements[i], cells, failure);
  return NULL;
}

/* Whether the model's own arithmetic may wrap or round here. */
static inline int $_is_past(const $_range* guard, $_cell number) {
  const int64_t no_limit = (int64_t)1 << 30;
  if ($_empty(number)) return $_same(number, $_overflowed());
  if (number.lower > guard->upper || number.upper < guard->lower) return 1;
  return (number.upper > guard->upper && number.upper < no_limit) || (number.lower < guard->lower && number.lower > -no_limit);
}

static inline int $_judge(const $_stage* stage, $_result* result) {
  const $_cell* cells = result->cells;
  int cause = 0, overflowed = 0;
  for (size_t i = 0; i != (size_t)$_output_count; ++i) {
    result->outputs[i].rank = stage->outputs[i].rank;
    result->outputs[i].bytes = -1;
    result->outputs[i].exact = stage->outputs[i].rank == 0;
    for (int axis = 0; axis < $_max_rank; ++axis) result->outputs[i].shape[axis] = -1;
  }
  for (size_t i = 0; i < stage->guard_count; ++i) {
    if (!$_is_past(&stage->guards[i], cells[stage->guards[i].slot])) continue;
    return $_answer(result, $_undecided, "the sizes are past those at which the formulas hold");
  }
  for (const $_test* doubt = stage->voiding_doubts; doubt != stage->voiding_doubts + stage->voiding_count; ++doubt) {
    if ($_equals(cells[doubt->slot], 0)) return $_answer(result, $_undecided, $_cause_texts[doubt->cause]);
  }
  result->formulas_hold = 1;
  for (const $_test* test = stage->conditions; test != stage->conditions + stage->condition_count; ++test) {
    const $_cell holds = cells[test->slot];
    if ($_equals(holds, 1)) continue;
    if ($_equals(holds, 0) || $_same(holds, $_undefined())) return $_answer(result, $_invalid, test->failure);
    overflowed |= $_same(holds, $_overflowed());
    if (test->cause > cause) cause = test->cause;
  }
  for (const $_test* doubt = stage->doubts; doubt != stage->doubts + stage->doubt_count; ++doubt) {
    if (!$_equals(cells[doubt->slot], 1) && doubt->cause > cause) cause = doubt->cause;
  }
  for (size_t i = 0; i != (size_t)$_output_count; ++i) {
    const $_tensor* tensor = &stage->outputs[i];
    const $_cell size = $_size_output(tensor, stage->places + tensor->first, cells, &result->outputs[i]);
    if ($_same(size, $_undefined()) && !overflowed) return $_answer(result, $_invalid, tensor->failure);
    overflowed |= $_same(size, $_overflowed());
  }
  if (overflowed) return $_answer(result, $_error, $_overflow_text);
  return $_answer(result, cause == 0 ? $_valid : $_undecided, $_cause_texts[cause]);
}

static inline int $_run_stage(int index, const $_input* inputs, $_result* result) {
  const $_stage* stage = &$_stages[index];
  $_cell* cells = result->cells;
  const char* failure = NULL;
  result->stage = index;
  result->formulas_hold = 0;
  for (size_t i = 0; i < stage->initial_count; ++i) {
    cells[stage->initial[i].slot] = $_span(stage->initial[i].lower, stage->initial[i].upper);
  }
  for (size_t i = 0; i != (size_t)$_input_count; ++i) {
    const char* error = $_bind(&stage->inputs[i], stage->places + stage->inputs[i].first, &inputs[i], cells, &failure);
    if (error != NULL) return $_answer(result, $_error, error);
  }
  if (failure != NULL) return $_answer(result, $_invalid, failure);
  for (const $_step* step = stage->steps; step != stage->steps + stage->step_count; ++step) {
    cells[step->result] = $_evaluate(step, stage->operands + step->first, cells);
  }
  return $_judge(stage, result);
}

static inline int $_check(const $_input* inputs, size_t count, $_result* result) {
  int has_empty_input = 0, verdict;
  if (count != (size_t)$_input_count || (inputs == NULL && count != 0)) return $_answer(result, $_error, $_input_count_text);
  for (size_t i = 0; i < count; ++i) {
    if ((inputs[i].shape == NULL && inputs[i].rank != 0) || (inputs[i].elements == NULL && inputs[i].element_count != 0)) {
      return $_answer(result, $_error, "an input's shape or elements are NULL though their count is not 0");
    }
    for (size_t axis = 0; axis < inputs[i].rank; ++axis) has_empty_input |= inputs[i].shape[axis] == 0;
  }
  verdict = $_run_stage(0, inputs, result);
  /* The second stage, if there is one, also holds at sizes of 0. */
  return verdict < $_valid && has_empty_input ? $_run_stage($_stage_count - 1, inputs, result) : verdict;
}

static inline const char* $_input_name(size_t index) {
  return index < sizeof $_input_names / sizeof *$_input_names ? $_input_names[index] : NULL;
}
static inline const char* $_output_name(size_t index) {
  return index < sizeof $_output_names / sizeof *$_output_names ? $_output_names[index] : NULL;
}
)c";

inline constexpr std::string_view kPlacing = R"c(
/* It is 0 in a region that does not run, and INT64_MAX if an exact size overflows. */
static inline int64_t $_formula_bytes(const $_formula* formula, const uint32_t* dims, const $_cell* cells) {
  int64_t bits = formula->bits;
  int is_bounded = 1, exact = 1, overflowed = bits == INT64_MAX;
  for (uint32_t i = 0; i < formula->count; ++i) {
    const $_cell size = cells[dims[formula->first + i]];
    if ($_same(size, $_overflowed())) {
      is_bounded = 0;
      continue;
    }
    if (size.upper <= 0) return 0;
    exact &= $_exact(size);
    is_bounded &= $_exact(size) || size.upper != INT64_MAX;
    bits = $_multiply(bits, size.upper, &overflowed);
  }
  if (!is_bounded || (overflowed && !exact)) return $_left_to_runtime;
  return overflowed ? INT64_MAX : bits / 8 + (bits % 8 != 0);
}

/* This can wrap only where every stack overflows. */
static inline int64_t $_live_peak(const $_arena_stage* stage, const int64_t* room) {
  uint64_t live = 0, peak = 0;
  const $_change* change = stage->changes;
  for (size_t moment = 0; moment < stage->moment_count; ++moment) {
    for (; change != stage->changes + stage->moment_ends[moment]; ++change) {
      live += (uint64_t)room[change->formula] * (uint64_t)change->count;
    }
    if (live > peak) peak = live;
  }
  return peak > (uint64_t)INT64_MAX ? INT64_MAX : (int64_t)peak;
}

/* In a stack each block rests on the highest of the earlier ones that it is ever live with. Gives the lowest stack. */
static inline const $_stack* $_raise(const $_arena_stage* stage, $_arena* arena) {
  const $_stack* best = stage->stacks;
  int64_t* heights = arena->heights;
  uint32_t raised = 1;
  int ignored = 0;
  heights[0] = 0;
  arena->bytes = INT64_MAX;
  for (const $_stack* stack = stage->stacks; stack != stage->stacks + stage->stack_count; ++stack) {
    for (; raised < stack->level_count; ++raised) {
      const $_level* level = &stage->levels[raised];
      heights[raised] = $_add($_max(heights[level->a], heights[level->b]), arena->room[level->formula], &ignored);
    }
    if (heights[stack->summit] < arena->bytes) {
      arena->bytes = heights[stack->summit];
      best = stack;
    }
    if (arena->bytes - arena->live_bytes <= arena->live_bytes / $_negligible_share) break;
  }
  return best;
}

static inline int $_place(const $_result* result, $_arena* arena) {
  const $_arena_stage* stage;
  const $_stack* stack;
  int holds;
  if (!result->has_sizes) return 0;
  stage = &$_arena_stages[result->stage];
  holds = stage->holds && result->formulas_hold;
  arena->is_complete = holds && stage->is_complete;
  for (size_t i = 0; i < stage->formula_count; ++i) {
    const int64_t alignment = $_alignment;
    int64_t bytes = $_left_to_runtime;
    if (holds && i > 0) bytes = $_formula_bytes(&stage->formulas[i], stage->dims, result->cells);
    if (bytes < 0 && stage->formulas[i].is_read) arena->is_complete = 0;
    arena->formula_bytes[i] = bytes;
    arena->room[i] = bytes > INT64_MAX - alignment ? INT64_MAX : ($_max(bytes, 0) + alignment - 1) & -alignment;
  }
  arena->live_bytes = $_live_peak(stage, arena->room);
  stack = $_raise(stage, arena);
  if (arena->bytes == INT64_MAX) return 0;
  for (size_t value = 0; value != (size_t)$_value_count; ++value) {
    /* A place is 0 for no room, 1 for the runtime, or 2 more than the level at which the value ends. */
    const uint32_t place = stack->places[value], formula = place < 2 ? 0 : stage->levels[place - 2].formula;
    arena->offsets[value] = place == 0 ? $_needs_no_room : $_left_to_runtime;
    if (arena->formula_bytes[formula] >= 0) arena->offsets[value] = arena->heights[place - 2] - arena->room[formula];
  }
  return 1;
}
)c";

inline constexpr std::string_view kValueNames = R"c(
static inline const char* $_value_name(size_t index) {
  return index < sizeof $_value_names / sizeof *$_value_names ? $_value_names[index] : NULL;
}
)c";

}  // namespace symshape::host::guard_source
