/* The pack ABI: all that crosses between symshape and a library of shape rules.
 * Valid as C11 and as C++11 or later. A pack links against nothing of symshape's.
 *
 * Lifetimes  Every handle and pointer that the host gives a rule is the host's, and lasts until that rule returns.
 *            The host copies what it needs from every pointer that it is given. Nothing is ever freed by a pack.
 * Threads    A rule may run many times and on several threads at once, so packs keep no state. A symshape_op
 *            belongs to the thread that it was passed on.
 * Failure    A host function that returns SYMSHAPE_FAILED leaves its outputs untouched and has recorded why. The op
 *            has then failed whatever the rule returns, and later calls fail too. No exception may cross.
 * Growth     No struct here changes. symshape_host and symshape_pack gain members at their ends only. A pack is only
 *            ever given the kinds of value, element and attribute that its ABI version has. Dtypes may be added. */
#ifndef SYMSHAPE_PACK_H
#define SYMSHAPE_PACK_H

#include <stddef.h>
#include <stdint.h>

#include "symshape/dtype.h"

#ifdef __cplusplus
extern "C" {
#endif

#define SYMSHAPE_ABI_VERSION 2

/* The elements of larger tensors are not tracked. */
#define SYMSHAPE_MAX_ELEMENTS 1024

typedef struct symshape_host symshape_host;
typedef struct symshape_registry symshape_registry;
typedef struct symshape_op symshape_op;

typedef int32_t symshape_outcome;
enum {
  SYMSHAPE_DONE = 0,
  SYMSHAPE_FAILED = 1,
  SYMSHAPE_LEFT_OPEN = 2 /* from a rule only: it cannot know the outputs that it did not set */
};

/* An integer formula of the input sizes. With a handle of 0 it is `constant`. Equal handles mean equal formulas;
 * different ones prove nothing. */
typedef struct symshape_dim {
  int64_t constant;
  uint64_t handle;
} symshape_dim;

static inline symshape_dim symshape_constant(int64_t constant) {
  symshape_dim dim = {constant, 0};
  return dim;
}

/* A condition on formulas. Handle 0 is false and handle 1 is true. */
typedef struct symshape_cond {
  uint64_t handle;
} symshape_cond;

enum { /* for compute */
       SYMSHAPE_ADD = 0,
       SYMSHAPE_SUBTRACT = 1,
       SYMSHAPE_MULTIPLY = 2,
       SYMSHAPE_FLOOR_DIVIDE = 3, /* require a nonzero divisor first: it cancels only then */
       SYMSHAPE_MIN = 4,
       SYMSHAPE_MAX = 5,
       SYMSHAPE_BROADCAST = 6 /* require SYMSHAPE_BROADCASTABLE first */
};

enum { /* for compare */
       SYMSHAPE_EQUAL = 0,
       SYMSHAPE_NOT_EQUAL = 1,
       SYMSHAPE_LESS = 2,
       SYMSHAPE_LESS_EQUAL = 3,
       SYMSHAPE_BROADCASTABLE = 4
};

enum { /* for connect; SYMSHAPE_NOT ignores its second operand */
       SYMSHAPE_AND = 0,
       SYMSHAPE_OR = 1,
       SYMSHAPE_NOT = 2
};

enum { /* from decide */
       SYMSHAPE_REFUTED = 0,
       SYMSHAPE_PROVED = 1,
       SYMSHAPE_UNDECIDED = 2
};

enum {
  SYMSHAPE_ELEMENT_UNKNOWN = 0,
  SYMSHAPE_ELEMENT_INTEGER = 1,  /* exactly `value`; also a bool, or a float that holds a whole number */
  SYMSHAPE_ELEMENT_REAL = 2,     /* the constant `real` */
  SYMSHAPE_ELEMENT_QUOTIENT = 3, /* value / divisor, rounded once to float32 or better; the divisor is positive */
  SYMSHAPE_ELEMENT_PRODUCT = 4,  /* value * real, taken in float32 */
  /* Since version 2: a float that is computed from sizes, with each rounding in its place. Only compute_float reads
   * the handle in `value`. The host gives this in place of the two above, which a pack may still make. */
  SYMSHAPE_ELEMENT_FLOAT = 5
};

enum {                             /* for compute_float; those from ADD to MAX take two operands */
       SYMSHAPE_FLOAT_CONVERT = 0, /* of any element, to the dtype */
       SYMSHAPE_FLOAT_ADD = 1,
       SYMSHAPE_FLOAT_SUBTRACT = 2,
       SYMSHAPE_FLOAT_MULTIPLY = 3,
       SYMSHAPE_FLOAT_DIVIDE = 4,
       SYMSHAPE_FLOAT_MIN = 5,
       SYMSHAPE_FLOAT_MAX = 6,
       SYMSHAPE_FLOAT_NEGATE = 7,
       SYMSHAPE_FLOAT_ABS = 8,
       SYMSHAPE_FLOAT_SQRT = 9,
       SYMSHAPE_FLOAT_FLOOR = 10, /* this and the next three give an integer if the dtype is int64 */
       SYMSHAPE_FLOAT_CEIL = 11,
       SYMSHAPE_FLOAT_TRUNC = 12,
       SYMSHAPE_FLOAT_ROUND = 13, /* halves go to the even side */
       SYMSHAPE_FLOAT_NEAR = 14,  /* the operand or a float32 next to it, as pow() gives where it has to round */
       SYMSHAPE_FLOAT_PLAIN = 15  /* the same number, as an integer or a real if it always is one */
};

/* One element of a small tensor. Members that its kind does not name are ignored. */
typedef struct symshape_element {
  int64_t kind;
  symshape_dim value;
  symshape_dim divisor;
  double real;
} symshape_element;

enum {
  SYMSHAPE_VALUE_ABSENT = 0,  /* an omitted operand, or an empty optional */
  SYMSHAPE_VALUE_UNKNOWN = 1, /* nothing is known, not even whether it is a tensor */
  SYMSHAPE_VALUE_TENSOR = 2,
  SYMSHAPE_VALUE_LIST = 3
};

#define SYMSHAPE_UNKNOWN_RANK (-1)

/* An immutable value, as the host describes it. Only the host makes these. */
typedef struct symshape_value {
  uint64_t handle; /* equal handles mean equal descriptions, not equal tensors */
  int32_t kind;
  symshape_dtype dtype;     /* of a list: that of its first item, or the one that it was made with */
  int64_t rank;             /* SYMSHAPE_UNKNOWN_RANK for all but a tensor of known rank */
  const symshape_dim* dims; /* `rank` of them */
  /* Tensor: how many elements get_elements gives. That is 0 (none known), all, or 1 for a tensor whose elements are
   * all the same. List: its length if each item is described, or -1 if one pattern stands for all. */
  int64_t count;
  symshape_dim length; /* of a list */
} symshape_value;

/* In a list's pattern, this constant stands for a size that differs from item to item. */
#define SYMSHAPE_VARIES (-1)

/* Bytes, which need not end in a NUL. */
typedef struct symshape_text {
  const char* data;
  size_t size;
} symshape_text;

enum {
  SYMSHAPE_ATTRIBUTE_ABSENT = 0,
  SYMSHAPE_ATTRIBUTE_INTEGER = 1, /* also a bool, or the index of the region that an ONNX graph attribute holds */
  SYMSHAPE_ATTRIBUTE_REAL = 2,
  SYMSHAPE_ATTRIBUTE_TEXT = 3,     /* also a Paddle dtype, by its name in dtype.h */
  SYMSHAPE_ATTRIBUTE_INTEGERS = 4, /* also any empty list */
  SYMSHAPE_ATTRIBUTE_REALS = 5,
  SYMSHAPE_ATTRIBUTE_TEXTS = 6,
  SYMSHAPE_ATTRIBUTE_VALUE = 7 /* a tensor or a type */
};

/* The one array that `kind` names has `count` entries: 1 for a single number, text or value. */
typedef struct symshape_attribute {
  int64_t kind;
  int64_t count;
  const int64_t* integers;
  const double* reals;
  const symshape_text* texts;
  const symshape_value* value;
} symshape_attribute;

typedef struct symshape_op_summary {
  symshape_text name; /* as registered */
  int64_t version;    /* the opset that the model imports for the op's domain; 0 for Paddle */
  int64_t input_count;
  int64_t output_count;
  int64_t region_count;
} symshape_op_summary;

/* For infer_region: forget this op's latest pass, over whichever region, as it was only a step toward a fixed point.
 * Without it, passes add up, as the turns of an unrolled loop do. */
#define SYMSHAPE_REGION_RETRY 1u

typedef struct symshape_region_result {
  int64_t can_run; /* 0 if the guard is refuted or an op inside can never run; there are no yields then */
  int64_t yield_count;
  const symshape_value* yields; /* true only where the guard holds */
  symshape_cond needs;          /* of the input sizes, without the guard: necessary, but perhaps not sufficient */
} symshape_region_result;

/* How a tensor's elements follow from those of its sources. The host uses it to bound indices. Axes are constants, and
 * are not negative. */
enum {
  /* Numbers: none, or a lower and an upper bound. The sources decide each element, or without any the data does. */
  SYMSHAPE_BY_BOUNDS = 0,
  SYMSHAPE_BY_STEPS = 1,     /* no source; numbers: an axis, the first element along it, and the step to the next */
  SYMSHAPE_BY_RESHAPE = 2,   /* the source's elements, in the same order */
  SYMSHAPE_BY_TRANSPOSE = 3, /* numbers: for each axis, the source's that it is */
  SYMSHAPE_BY_SLICE = 4,     /* numbers: for each axis, the first position taken and the step to the next */
  SYMSHAPE_BY_REPEAT = 5,    /* the source, aligned at the right, and broadcast or tiled */
  SYMSHAPE_BY_JOIN = 6,      /* the sources, which have its rank, one after another; number: the axis */
  SYMSHAPE_BY_GATHER = 7,    /* the first source at the second's indices, as NumPy's take; number: the axis */
  SYMSHAPE_BY_PICK = 8,      /* each element is one of some source's */
  SYMSHAPE_BY_SUMS = 9,      /* each is a sum of the source's; numbers: the fewest and the most terms */
  SYMSHAPE_BY_LIST = 10,     /* a list whose items are the sources */
  SYMSHAPE_BY_ITEM = 11,     /* an item of the source, which is a list; number: its index */
  /* Element by element, of one source. */
  SYMSHAPE_BY_CAST = 12,
  SYMSHAPE_BY_NEGATE = 13,
  SYMSHAPE_BY_ABS = 14,
  SYMSHAPE_BY_FLOOR = 15,
  SYMSHAPE_BY_CEIL = 16,
  SYMSHAPE_BY_LOG = 17,
  SYMSHAPE_BY_NOT = 18,
  /* Of two sources of one dtype, which broadcast. */
  SYMSHAPE_BY_ADD = 19,
  SYMSHAPE_BY_SUBTRACT = 20,
  SYMSHAPE_BY_MULTIPLY = 21,
  SYMSHAPE_BY_DIVIDE = 22, /* truncates integers */
  SYMSHAPE_BY_FLOOR_DIVIDE = 23,
  SYMSHAPE_BY_MODULO = 24, /* has the divisor's sign */
  SYMSHAPE_BY_MIN = 25,
  SYMSHAPE_BY_MAX = 26,
  SYMSHAPE_BY_LESS = 27,
  SYMSHAPE_BY_SELECT = 28,   /* of three: the second where the first is true, and elsewhere the third */
  SYMSHAPE_BY_ATTRIBUTE = 29 /* no source: it is the op's first tensor attribute */
};

/* A value together with where its elements come from. */
typedef struct symshape_source {
  uint64_t value;      /* the handle of a symshape_value */
  int64_t input;       /* the op's input that it is, or -1 */
  uint64_t derivation; /* what derive gave for it, or 0 */
} symshape_source;

/* Sets every output of `op`. `data` is what add_rule was given. */
typedef symshape_outcome (*symshape_rule)(const symshape_host* host, symshape_op* op, const void* data);

/* For add_rule: take the op over from another pack on purpose. Without it, only a built-in rule gives way. */
#define SYMSHAPE_RULE_REPLACES 1u
/* Likewise, since version 2: the op costs nothing unless its rule states a cost. Without it, it is then uncounted. */
#define SYMSHAPE_RULE_NO_PRODUCTS 2u

/* The host's functions. The table lasts as long as the process. */
struct symshape_host {
  uint32_t abi_version;
  uint32_t size; /* check it before using a member that version 1 lacks */

  /* Only during register_rules. Ops are named as `symshape ops` lists them: "pd_op.bmm", "custom_op.my_op",
   * "ai.onnx.Conv", "com.example.MyOp". `data` must last as long as the pack. */
  symshape_outcome (*add_rule)(symshape_registry* registry, const char* op_name, symshape_rule rule, const void* data,
                               uint32_t flags);
  /* Only during register_rules: says why the pack cannot load. Returns SYMSHAPE_FAILED. */
  symshape_outcome (*refuse_load)(symshape_registry* registry, const char* message);

  symshape_outcome (*get_summary)(symshape_op* op, symshape_op_summary* summary);
  /* An index past the last input gives an absent value. */
  symshape_outcome (*get_input)(symshape_op* op, int64_t index, symshape_value* value);
  symshape_outcome (*get_attribute)(symshape_op* op, const char* name, symshape_attribute* attribute);
  /* The tensor's `count` elements, in row-major order. */
  symshape_outcome (*get_elements)(symshape_op* op, const symshape_value* tensor, const symshape_element** elements);
  /* Item `index` of a list with a count; the pattern, at any index, of a list without. */
  symshape_outcome (*get_item)(symshape_op* op, const symshape_value* list, int64_t index, symshape_value* item);
  /* Whether the model takes this output. The others need not be set. */
  symshape_outcome (*wants_output)(symshape_op* op, int64_t index, int32_t* wanted);

  /* A result that overflows 64 bits, or grows past the limit on formulas, is an open dimension. */
  symshape_outcome (*compute)(symshape_op* op, int32_t operation, symshape_dim a, symshape_dim b, symshape_dim* result);
  symshape_outcome (*select)(symshape_op* op, symshape_cond condition, symshape_dim if_true, symshape_dim if_false,
                             symshape_dim* result);
  /* size * scale, taken in float32 and truncated. */
  symshape_outcome (*scale32)(symshape_op* op, symshape_dim size, float scale, symshape_dim* result);
  /* A new open dimension, for a number that depends on data. Either bound may be NULL; both are inclusive. They become
   * facts, so lower <= upper must hold at every size that the op accepts. */
  symshape_outcome (*make_unknown)(symshape_op* op, const symshape_dim* lower, const symshape_dim* upper,
                                   symshape_dim* result);

  symshape_outcome (*compare)(symshape_op* op, int32_t relation, symshape_dim a, symshape_dim b, symshape_cond* result);
  symshape_outcome (*connect)(symshape_op* op, int32_t connective, symshape_cond a, symshape_cond b,
                              symshape_cond* result);
  /* What the facts so far say of a condition. */
  symshape_outcome (*decide)(symshape_op* op, symshape_cond condition, int32_t* truth);
  /* Inclusive bounds under the facts so far; INT64_MIN and INT64_MAX mean none. */
  symshape_outcome (*get_bounds)(symshape_op* op, symshape_dim dim, int64_t* lower, int64_t* upper);
  /* The op runs only if the condition holds, which is a fact from here on. Fails if it is refuted. */
  symshape_outcome (*require)(symshape_op* op, symshape_cond condition, const char* message);
  /* The op cannot run, whatever the sizes. Returns SYMSHAPE_FAILED. */
  symshape_outcome (*reject)(symshape_op* op, const char* message);
  /* The rule itself is at fault, which ends the inference. One that merely cannot know returns SYMSHAPE_LEFT_OPEN.
   * Returns SYMSHAPE_FAILED. */
  symshape_outcome (*report_fault)(symshape_op* op, const char* message);

  /* `element_count` is 0, the tensor's size, or 1 for a tensor whose elements are all the same. */
  symshape_outcome (*make_tensor)(symshape_op* op, symshape_dtype dtype, int64_t rank, const symshape_dim* dims,
                                  int64_t element_count, const symshape_element* elements, symshape_value* tensor);
  /* `dtype` counts only when there are no items. */
  symshape_outcome (*make_list)(symshape_op* op, symshape_dtype dtype, int64_t count, const symshape_value* items,
                                symshape_value* list);
  /* A list whose items all fit one pattern, in which a size may be SYMSHAPE_VARIES. */
  symshape_outcome (*make_pattern_list)(symshape_op* op, symshape_dim length, const symshape_value* pattern,
                                        symshape_value* list);
  /* A value of kind SYMSHAPE_VALUE_ABSENT or SYMSHAPE_VALUE_UNKNOWN. */
  symshape_outcome (*make_blank)(symshape_op* op, int32_t kind, symshape_value* value);
  /* Also requires that no size is negative. The unknown elements of a short integer or bool vector or scalar become
   * open dimensions, so that all who read them agree. */
  symshape_outcome (*set_output)(symshape_op* op, int64_t index, const symshape_value* value);

  /* Infers a nested region that runs where `guard` holds. Its requirements are recorded under the guard, and its
   * facts end with it. */
  symshape_outcome (*infer_region)(symshape_op* op, int64_t index, symshape_cond guard, int64_t argument_count,
                                   const symshape_value* arguments, uint32_t flags, symshape_region_result* result);
  /* For counting a loop's turns. Finds a limit such that the condition is `counter < limit`, where `counter` is from
   * make_unknown and the limit mentions only open dimensions that were made before it. */
  symshape_outcome (*find_limit)(symshape_op* op, symshape_cond condition, symshape_dim counter, int32_t* found,
                                 symshape_dim* limit);

  /* An integer tensor's extremes are its least and greatest element, however large it is. They are not mere bounds:
   * both occur in it, unless it is empty, when they mean nothing. They belong to an op's result and not to a
   * symshape_value: an output has those that its rule sets, or that follow from its elements or its derivation.
   * `least` and `greatest` are left untouched unless `known` is 1. */
  symshape_outcome (*get_input_extremes)(symshape_op* op, int64_t index, int32_t* known, symshape_dim* least,
                                         symshape_dim* greatest);
  /* Call it after set_output, which forgets them. It does nothing unless that output is an integer tensor. */
  symshape_outcome (*set_output_extremes)(symshape_op* op, int64_t index, symshape_dim least, symshape_dim greatest);

  /* Version 1 ends here. */

  /* States how the elements of `result` follow from the sources: `way` is one of SYMSHAPE_BY_*. The derivation is 0 if
   * that would tell the host nothing. */
  symshape_outcome (*derive)(symshape_op* op, const symshape_value* result, int32_t way, int64_t source_count,
                             const symshape_source* sources, int64_t number_count, const symshape_dim* numbers,
                             uint64_t* derivation);
  /* As set_output, and keeps where the elements come from. */
  symshape_outcome (*set_derived_output)(symshape_op* op, int64_t index, const symshape_source* value);
  /* The op runs only if every element of `indices` is from `least` to `greatest`, or `unchecked` holds. That becomes a
   * condition on sizes where their extremes are known, the caller's duty where they come straight from an input, and
   * otherwise a doubt, unless bounds prove it. */
  symshape_outcome (*require_indices)(symshape_op* op, const symshape_source* indices, symshape_dim least,
                                      symshape_dim greatest, symshape_cond unchecked);
  /* The output needs no memory of its own: it is that input's bytes, so writing to either changes both. Stated of
   * several inputs, it is one of them. */
  symshape_outcome (*set_view)(symshape_op* op, int64_t output, int64_t input);
  /* How many multiply-accumulates one run of the op takes, without those of its regions. */
  symshape_outcome (*set_cost)(symshape_op* op, symshape_dim multiply_accumulates);

  /* One step of arithmetic on elements, rounded as `dtype` rounds: bfloat16, float16, float32 or float64. The result is
   * unknown for any other dtype, or if an operand is. `b` may be NULL for a step with one operand. */
  symshape_outcome (*compute_float)(symshape_op* op, int32_t operation, symshape_dtype dtype, const symshape_element* a,
                                    const symshape_element* b, symshape_element* result);
  symshape_outcome (*select_float)(symshape_op* op, symshape_cond condition, const symshape_element* if_true,
                                   const symshape_element* if_false, symshape_element* result);
  /* For arithmetic that wraps or rounds outside an inclusive range. If `taken` is 1, the rule may go on as if the
   * number were in it, and no request that puts it outside gets a firm answer from the formulas. It is 0 where ordinary
   * sizes would. */
  symshape_outcome (*guard)(symshape_op* op, symshape_dim number, int64_t lower, int64_t upper, int32_t* taken);

  /* Whether a requirement of this op's latest pass over a region, apart from its guard, mentions `counter`, which is
   * from make_unknown. Where costs are counted, so does one that is no polynomial of it. */
  symshape_outcome (*region_needs_mention)(symshape_op* op, symshape_dim counter, int32_t* found);
  /* As make_pattern_list, for a list such as a tensor's chunks: it also keeps narrower patterns for its last item and
   * for the others. */
  symshape_outcome (*make_uneven_list)(symshape_op* op, symshape_dim length, const symshape_value* pattern,
                                       const symshape_value* others, const symshape_value* last, symshape_value* list);
  /* Those two, of a list without a count. Where it keeps none, both are its pattern. */
  symshape_outcome (*get_list_ends)(symshape_op* op, const symshape_value* list, symshape_value* others,
                                    symshape_value* last);
  /* For the next infer_region only: its argument at `position` is this very tensor, so it keeps where the elements come
   * from. That is true of a loop's single turn, and not of a pass that stands for many. */
  symshape_outcome (*derive_argument)(symshape_op* op, int64_t position, const symshape_source* argument);
  /* Where the elements of the latest pass's yield come from; 0 if nothing was stated. */
  symshape_outcome (*get_yield_derivation)(symshape_op* op, int64_t position, uint64_t* derivation);
  /* Where the condition fails, the rule cannot tell whether the op runs or what it gives, as where runtimes differ.
   * `what` follows the op's name in a report: "may give an empty image". What the rule requires after this counts
   * only where the condition holds. */
  symshape_outcome (*doubt_unless)(symshape_op* op, symshape_cond condition, const char* what);

  /* The tensor that is `if_true` where the condition holds, and `if_false` elsewhere. If their ranks differ, its own is
   * unknown, but the host keeps both cases and applies the rules of later ops to each. */
  symshape_outcome (*make_either)(symshape_op* op, symshape_cond condition, const symshape_value* if_true,
                                  const symshape_value* if_false, symshape_value* value);

  /* Whether costs are being counted. If not, set_cost and set_region_runs do nothing, and a rule may skip the work. */
  symshape_outcome (*wants_cost)(symshape_op* op, int32_t* wanted);
  /* How many runs of its region the latest pass stands for, in one run of the op: 0 where its guard fails. Without
   * this, the ops in that pass are uncounted. `counter` is NULL, or a dimension from make_unknown that is its constant
   * lower bound in the first of those runs, and 1 more in each next. */
  symshape_outcome (*set_region_runs)(symshape_op* op, symshape_dim runs, const symshape_dim* counter);
};

/* A pack exports one of these, as `symshape_pack_descriptor`, and nothing else. */
typedef struct symshape_pack {
  uint32_t abi_version;
  uint32_t size;
  const char* name;
  /* Called once for each engine that loads the pack. If it fails, none of its rules are kept. */
  symshape_outcome (*register_rules)(const symshape_host* host, symshape_registry* registry);
} symshape_pack;

#ifdef __cplusplus
}
#define SYMSHAPE_PACK_LINKAGE extern "C" __attribute__((visibility("default")))
#else
#define SYMSHAPE_PACK_LINKAGE __attribute__((visibility("default")))
#endif

/* A program that links several packs in gives each descriptor its own name by defining this. */
#ifndef SYMSHAPE_PACK_SYMBOL
#define SYMSHAPE_PACK_SYMBOL symshape_pack_descriptor
#endif

/* Defines the descriptor of a pack written in C. */
#define SYMSHAPE_DEFINE_C_PACK(name, register_rules)                                                                   \
  SYMSHAPE_PACK_LINKAGE const symshape_pack SYMSHAPE_PACK_SYMBOL = {SYMSHAPE_ABI_VERSION, sizeof(symshape_pack), name, \
                                                                    register_rules}

#endif
