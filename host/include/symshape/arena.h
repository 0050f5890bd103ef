/* What a runtime needs to allocate: the graph, a place for each activation in one arena, and a guard in C.
 * Part of the embedding API, whose rules in symshape.h hold here too. */
#ifndef SYMSHAPE_ARENA_H
#define SYMSHAPE_ARENA_H

#include "symshape/symshape.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* ---- Graphs: ops in execution order, and the life of each value. Both go by their index; -1 is none. ---- */

typedef struct symshape_graph symshape_graph;

symshape_status symshape_graph_create(const symshape_analysis* analysis, symshape_graph** graph);
void symshape_graph_free(symshape_graph* graph);

/* A branch or a loop's body. Its ops, with those nested in them, are the `op_count` from `first_op`. */
typedef struct symshape_region_info {
  size_t first_op;
  size_t op_count;
  size_t argument_count;
  const int64_t* arguments;
  size_t yield_count;
  const int64_t* yields;
} symshape_region_info;

/* An op comes after the ops of its regions. */
typedef struct symshape_graph_op_info {
  const char* type;  /* as `symshape ops` lists it: "ai.onnx.Conv" */
  const char* label; /* "Conv #7 (scope)"; safe to print */
  int64_t parent;    /* the op whose region it is in */
  size_t operand_count;
  const int64_t* operands;
  size_t result_count;
  const int64_t* results;
  size_t region_count;
  const symshape_region_info* const* regions;
} symshape_graph_op_info;

enum {
  SYMSHAPE_ROLE_WEIGHT = 0, /* in the file, or computed without any input */
  SYMSHAPE_ROLE_INPUT = 1,
  SYMSHAPE_ROLE_COMPUTED = 2, /* an op's result or a region's argument, with bytes of its own */
  SYMSHAPE_ROLE_VIEW = 3      /* the bytes of `view_of`, so its op has nothing to do */
};

typedef struct symshape_graph_value_info {
  const char* name; /* "" for a list's item, and for a value that the file does not name */
  int32_t role;
  int32_t is_output;
  int32_t is_unused; /* it is no output, and nothing reads it */
  int64_t producer;
  int64_t born;      /* the first op that needs it: its producer, but for a loop's results and arguments its first op */
  int64_t dies;      /* the last op that needs it or a view of it; op_count if an output does */
  int64_t view_of;   /* never itself a view */
  size_t item_count; /* of a list of known length. Each item is a value, and the list has no bytes besides theirs */
  const int64_t* items;
} symshape_graph_value_info;

typedef struct symshape_graph_info {
  size_t op_count;
  const symshape_graph_op_info* const* ops;
  size_t value_count;
  const symshape_graph_value_info* const* values;
  size_t input_count;
  const int64_t* inputs;
  size_t output_count;
  const int64_t* outputs;
} symshape_graph_info;

symshape_status symshape_graph_describe(const symshape_graph* graph, const symshape_graph_info** info);

/* ---- Arenas: one block of memory for the inputs and all that is computed from them ---- */

enum { SYMSHAPE_DEFAULT_ALIGNMENT = 64 };

/* In place of an offset. */
enum {
  SYMSHAPE_OFFSET_NONE = -1,   /* it needs no room: a weight, a view of one, or a list of known length */
  SYMSHAPE_OFFSET_RUNTIME = -2 /* the runtime must allocate it, as a rule because its size has no bound */
};

/* Two values that are live at once never overlap, unless one is a view. Those of different branches are never live at
 * once. A size that depends on data has its bound. */
typedef struct symshape_arena {
  int64_t bytes;
  int64_t live_bytes;     /* the most that the placed values take at any one op, each rounded up to the alignment */
  int32_t is_complete;    /* only unused values, if any, are left to the runtime */
  size_t value_count;     /* the graph's */
  const int64_t* offsets; /* for each of the graph's values */
  const int64_t* sizes;   /* likewise, the bytes that it may use from there; 0 if it has no offset */
} symshape_arena;

/* As symshape_plan_create, for a plan that can also lay out an arena. `alignment` is a power of two up to 2^30. */
symshape_status symshape_plan_create_arena(const symshape_analysis* analysis, const char* const* values,
                                           size_t value_count, size_t alignment, symshape_plan** plan);

/* As symshape_plan_run: it allocates nothing and takes no lock. The arena points into the scratch. An invalid request
 * leaves `arena` untouched. */
symshape_status symshape_plan_run_arena(const symshape_plan* plan, const symshape_input* inputs, size_t input_count,
                                        void* scratch, size_t scratch_bytes, symshape_buffer* buffers,
                                        size_t buffer_count, symshape_arena* arena, symshape_verdict* verdict);

/* One arena for all requests in the analysis's ranges, for a device that allocates once. Each value has room for its
 * greatest size. It is a bad argument if an input's size has no limit. */
typedef struct symshape_layout symshape_layout;

symshape_status symshape_layout_create(const symshape_analysis* analysis, size_t alignment, symshape_layout** layout);
void symshape_layout_free(symshape_layout* layout);
symshape_status symshape_layout_describe(const symshape_layout* layout, const symshape_arena** arena);

/* ---- Guards: a plan as a C99 header that needs no library ---- */

/* Options: "prefix" for its names, "arena" and "layout" to include those, and their "alignment". The prefix is
 * otherwise made from the file's name, or is "guard" for a writer. A failure leaves an old file whole. */
symshape_status symshape_report_guard(const symshape_analysis* analysis, const symshape_option* options,
                                      size_t option_count, symshape_writer writer, void* context);
symshape_status symshape_guard_file(const symshape_analysis* analysis, const symshape_option* options,
                                    size_t option_count, const char* output_path);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
