/* The embedding API: all that libsymshape exports. Valid as C11 and as C++11 or later.
 *
 * Failure    A function that returns a status other than SYMSHAPE_OK has left its outputs untouched, and nothing needs
 *            freeing. symshape_last_error says why. The library never prints, exits or aborts.
 * Lifetimes  Each handle is freed by its own function, which accepts NULL, in any order: none depends on another.
 *            Strings and arrays that are passed in are copied. A record that a query gives, with all that it points to,
 *            lasts until its handle is freed.
 * Threads    Any number of threads may use a handle at once, except a builder, which takes one at a time.
 *            No other thread may be using a handle while it is freed.
 * Growth     Records (the structs named *_info) are made only by the library, and gain members at their ends. No other
 *            struct changes. Statuses, kinds and options are added. */
#ifndef SYMSHAPE_SYMSHAPE_H
#define SYMSHAPE_SYMSHAPE_H

#include <stddef.h>
#include <stdint.h>

#include "symshape/pack.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef int32_t symshape_status;
enum {
  SYMSHAPE_OK = 0,
  SYMSHAPE_CANNOT_RUN = 1, /* an op fails at every size allowed */
  SYMSHAPE_BAD_ARGUMENT = 2,
  SYMSHAPE_BAD_MODEL = 3,
  SYMSHAPE_BAD_PACK = 4, /* a pack cannot load, or a rule broke the ABI's terms */
  SYMSHAPE_OVER_LIMIT = 5,
  SYMSHAPE_IO_ERROR = 6,
  SYMSHAPE_OUT_OF_MEMORY = 7,
  SYMSHAPE_INTERNAL_ERROR = 8,
  SYMSHAPE_INTERRUPTED = 9
};

/* Why this thread's latest failed call failed. Safe to print. It lasts until the thread's next failure. */
const char* symshape_last_error(void);

/* "MAJOR.MINOR.PATCH". It lasts as long as the library. */
const char* symshape_version(void);

/* An option by its name on the command line, without the dashes: {"dim", "batch=1..8"}. A flag's value is NULL. */
typedef struct symshape_option {
  const char* name;
  const char* value;
} symshape_option;

/* Takes text piece by piece, on the calling thread. Returning nonzero ends the call with SYMSHAPE_IO_ERROR. */
typedef int (*symshape_writer)(void* context, const char* bytes, size_t size);

/* ---- Engines: a set of packs ---- */

typedef struct symshape_engine symshape_engine;

enum {
  SYMSHAPE_PACKS_BUILT_IN = 1,        /* from symshape/packs, beside the library */
  SYMSHAPE_PACKS_FROM_ENVIRONMENT = 2 /* from SYMSHAPE_PACK_PATH */
};

/* Errors are statuses, and are not logged. Less pressing news has a lower level. */
enum {
  SYMSHAPE_LOG_TRACE = 0, /* inference op by op, only with the option "verbose" */
  SYMSHAPE_LOG_WARNING = 3
};

/* Runs on the thread of the call that logs, so on several at once. The message is safe to print. */
typedef void (*symshape_logger)(void* context, int32_t level, const char* message);

/* `packs` is any of SYMSHAPE_PACKS_*, or 0. `logger` may be NULL; its context must outlive the engine. */
symshape_status symshape_engine_create(uint32_t packs, symshape_logger logger, void* context, symshape_engine** engine);
void symshape_engine_free(symshape_engine* engine);

/* Loads one pack or rule file, or each *.so and then each *.rules in a folder, up to the first that fails. A *.so is
 * native code with the process's rights, and is never unloaded. Waits for inferences that are under way on the engine.
 */
symshape_status symshape_engine_load_packs(symshape_engine* engine, const char* path);
/* Likewise, for a pack that is linked into the program. The descriptor must outlive the engine and its analyses. */
symshape_status symshape_engine_add_pack(symshape_engine* engine, const symshape_pack* pack);

/* ---- Models ---- */

typedef struct symshape_model symshape_model;

/* An ONNX or Paddle PIR file, or a folder that holds one. The file must not shrink during the call. */
symshape_status symshape_model_from_path(const char* path, symshape_model** model);
/* The bytes are not needed afterwards. ONNX's external data is not read. */
symshape_status symshape_model_from_bytes(const void* bytes, size_t size, symshape_model** model);
void symshape_model_free(symshape_model* model);

/* ---- Builders: a model op by op, in execution order. Values go by name, and each is defined once. ---- */

typedef struct symshape_builder symshape_builder;

/* A type as the caller states it. Zero the members that its kind does not use. */
typedef struct symshape_declaration {
  int32_t kind; /* SYMSHAPE_VALUE_TENSOR, SYMSHAPE_VALUE_LIST or SYMSHAPE_VALUE_UNKNOWN */
  symshape_dtype dtype;
  int64_t rank;                  /* or SYMSHAPE_UNKNOWN_RANK */
  const int64_t* sizes;          /* negative where dynamic */
  const char* const* size_names; /* NULL, or for each size its symbol's name or NULL */
  /* Tensor: how many elements are given, in one of the two arrays: none, all, or the one that fills it.
   * List: how many items it has, or -1 if items[0] is a pattern for any number of them. */
  int64_t count;
  const int64_t* integers;
  const double* reals;
  const struct symshape_declaration* items;
} symshape_declaration;

symshape_status symshape_builder_create(symshape_builder** builder);
void symshape_builder_free(symshape_builder* builder);

symshape_status symshape_builder_add_input(symshape_builder* builder, const char* name,
                                           const symshape_declaration* type);
/* A weight or a literal. Give the elements of small ones: shapes may depend on them. */
symshape_status symshape_builder_add_constant(symshape_builder* builder, const char* name,
                                              const symshape_declaration* type);
/* `op` is named as `symshape ops` lists it, and `version` is its domain's opset. `scope` is for messages, and may be
 * NULL. An operand or result that is NULL or "" is omitted. */
symshape_status symshape_builder_add_op(symshape_builder* builder, const char* op, int64_t version, const char* scope,
                                        const char* const* operands, size_t operand_count, const char* const* results,
                                        size_t result_count);
/* These three apply to the latest op of the current region. The first takes any kind of numbers or text. */
symshape_status symshape_builder_add_attribute(symshape_builder* builder, const char* name,
                                               const symshape_attribute* attribute);
symshape_status symshape_builder_add_value_attribute(symshape_builder* builder, const char* name,
                                                     const symshape_declaration* value);
/* Ops go into the new region until it ends. An ONNX op also needs an integer attribute, such as "body", that holds the
 * region's position among its regions. */
symshape_status symshape_builder_begin_region(symshape_builder* builder, const char* const* arguments, size_t count);
symshape_status symshape_builder_end_region(symshape_builder* builder, const char* const* yields, size_t count);
symshape_status symshape_builder_add_output(symshape_builder* builder, const char* name);
/* Leaves the builder empty. */
symshape_status symshape_builder_finish(symshape_builder* builder, symshape_model** model);

/* ---- Analyses. Formulas and conditions are text, in Python's syntax. ---- */

typedef struct symshape_analysis symshape_analysis;

/* Options: "dim", "assume", "value", "ignore-declared", "separate-names", "equal-names" and "verbose".
 * Warnings go to the engine's logger. */
symshape_status symshape_infer(const symshape_engine* engine, const symshape_model* model,
                               const symshape_option* options, size_t option_count, symshape_analysis** analysis);
void symshape_analysis_free(symshape_analysis* analysis);

typedef struct symshape_type_info {
  int32_t kind; /* SYMSHAPE_VALUE_* */
  symshape_dtype dtype;
  const char* text;        /* "float32[N, 3]" */
  int64_t rank;            /* SYMSHAPE_UNKNOWN_RANK for all but a tensor of known rank */
  const char* const* dims; /* in a list's pattern, NULL for a size that varies */
  const int64_t* sizes;    /* -1 where a dimension is not a constant */
  /* Tensor: how many `elements` are tracked: none, all, or the one that fills it.
   * List: how many `items` it has, or -1 if items[0] is a pattern for all `length` of them. */
  int64_t count;
  const char* const* elements; /* a formula, a real, "(a) / (b)", "(a) * real" in float32, or NULL if unknown */
  const struct symshape_type_info* const* items;
  const char* length;
} symshape_type_info;

typedef struct symshape_value_info {
  const char* name;
  const symshape_type_info* type; /* an input's is as declared; all others are simplified under the conditions */
  int32_t assumed;                /* rests on a shape that the file declares for an op without a rule */
} symshape_value_info;

enum {
  SYMSHAPE_SYMBOL_INPUT_SIZE = 0,
  SYMSHAPE_SYMBOL_INPUT_ELEMENT = 1,
  SYMSHAPE_SYMBOL_OPEN = 2 /* depends on data, or on something that symshape does not know */
};

typedef struct symshape_symbol_info {
  const char* name;
  int32_t kind;
  const char* lower; /* inclusive, before any condition; NULL if there is none */
  const char* upper;
  const char* op; /* that opened it, as "nonzero #7 (scope)"; or NULL */
} symshape_symbol_info;

typedef struct symshape_condition_info {
  const char* holds;
  const char* message; /* from the first of its ops */
  const char* advice;  /* "any multiple of 32 works"; may be empty */
  size_t op_count;
  const char* const* ops;
  int32_t assumed;
  int32_t on_data; /* mentions an open symbol, so the inputs' shapes do not decide it; these come last */
} symshape_condition_info;

enum {
  SYMSHAPE_NOTE_WARNING = 0,
  SYMSHAPE_NOTE_ASSUMPTION = 1,
  SYMSHAPE_NOTE_CAVEAT = 2,       /* why sizes that meet the conditions might still fail */
  SYMSHAPE_NOTE_MISSING_RULE = 3, /* the text is the op's name */
  SYMSHAPE_NOTE_PIN = 4           /* an op that holds a size to one value, after "dim" has freed it from the file's */
};

typedef struct symshape_note_info {
  int32_t kind;
  const char* text; /* safe to print */
} symshape_note_info;

typedef struct symshape_analysis_info {
  size_t input_count;
  size_t output_count;
  size_t value_count;
  size_t symbol_count;
  size_t condition_count;
  size_t note_count;
} symshape_analysis_info;

symshape_status symshape_analysis_describe(const symshape_analysis* analysis, const symshape_analysis_info** info);
symshape_status symshape_analysis_input(const symshape_analysis* analysis, size_t index,
                                        const symshape_value_info** input);
symshape_status symshape_analysis_output(const symshape_analysis* analysis, size_t index,
                                         const symshape_value_info** output);
symshape_status symshape_analysis_value(const symshape_analysis* analysis, size_t index,
                                        const symshape_value_info** value);
/* By a value's name, or else an input's or output's. The error for an unknown one lists close names. */
symshape_status symshape_analysis_find_value(const symshape_analysis* analysis, const char* name,
                                             const symshape_value_info** value);
symshape_status symshape_analysis_symbol(const symshape_analysis* analysis, size_t index,
                                         const symshape_symbol_info** symbol);
symshape_status symshape_analysis_condition(const symshape_analysis* analysis, size_t index,
                                            const symshape_condition_info** condition);
symshape_status symshape_analysis_note(const symshape_analysis* analysis, size_t index,
                                       const symshape_note_info** note);

/* ---- Plans: check a request and size its buffers ---- */

typedef struct symshape_plan symshape_plan;

/* Compiles the conditions, and the shapes of the values with these names: the model's outputs, if `values` is NULL.
 * A plan also judges sizes of 0, unless a stated range rules them out, for which this infers the model once more. */
symshape_status symshape_plan_create(const symshape_analysis* analysis, const char* const* values, size_t value_count,
                                     symshape_plan** plan);
void symshape_plan_free(symshape_plan* plan);

typedef struct symshape_plan_info {
  size_t input_count;
  size_t value_count;
  size_t scratch_bytes;
  const int32_t* reads_elements; /* for each input: whether a condition or a chosen size depends on its contents */
} symshape_plan_info;

symshape_status symshape_plan_describe(const symshape_plan* plan, const symshape_plan_info** info);

/* One input of a request. Without the elements that the plan reads, it may answer with bounds or be undecided. */
typedef struct symshape_input {
  const int64_t* shape;
  size_t rank;
  const int64_t* elements; /* may be NULL */
  size_t element_count;
} symshape_input;

typedef int32_t symshape_verdict;
enum {
  SYMSHAPE_VERDICT_INVALID = 0, /* symshape_report_check says why */
  SYMSHAPE_VERDICT_VALID = 1,
  SYMSHAPE_VERDICT_UNDECIDED = 2 /* nothing is known to fail, but data decides, or symshape cannot tell */
};

/* A chosen value, at the sizes of one request. If the verdict is undecided, it holds provided that the request runs. */
typedef struct symshape_buffer {
  symshape_dtype dtype;
  int32_t exact;        /* otherwise sizes that depend on data, and the bytes, are upper bounds */
  int64_t rank;         /* SYMSHAPE_UNKNOWN_RANK for a list, and for a shape that is unknown or only assumed */
  const int64_t* shape; /* points into the scratch; -1 where a size has no bound */
  int64_t bytes;        /* -1 if there is no bound */
} symshape_buffer;

/* Allocates nothing and takes no lock. Each thread needs its own scratch, aligned as int64_t is. `inputs` are in the
 * model's order. `buffer_count` is the plan's count of values, or 0 to check only. An invalid request is a verdict and
 * not a failure, and leaves the buffers untouched. */
symshape_status symshape_plan_run(const symshape_plan* plan, const symshape_input* inputs, size_t input_count,
                                  void* scratch, size_t scratch_bytes, symshape_buffer* buffers, size_t buffer_count,
                                  symshape_verdict* verdict);

/* ---- Reports: what each command prints. All take the option "format": "text", the default, or "json". ---- */

symshape_status symshape_report_ops(const symshape_engine* engine, const symshape_option* options, size_t option_count,
                                    symshape_writer writer, void* context);
/* Options: "all", "timings", and the format "html" with its "title". */
symshape_status symshape_report_infer(const symshape_analysis* analysis, const symshape_option* options,
                                      size_t option_count, symshape_writer writer, void* context);
/* The request is `inputs`, as a plan takes them; or, if that is NULL, the options named "input". */
symshape_status symshape_report_check(const symshape_analysis* analysis, const symshape_input* inputs,
                                      size_t input_count, const symshape_option* options, size_t option_count,
                                      symshape_writer writer, void* context, symshape_verdict* verdict);
symshape_status symshape_report_explain(const symshape_analysis* analysis, const char* value,
                                        const symshape_option* options, size_t option_count, symshape_writer writer,
                                        void* context);
/* Options: "budget", "trtexec", "opt" and "all". */
symshape_status symshape_report_ranges(const symshape_analysis* analysis, const symshape_option* options,
                                       size_t option_count, symshape_writer writer, void* context);

/* ---- Annotation: the ONNX model that was analysed, with dtypes and shapes written into it ---- */

/* Both infer again, and write only what holds at every size where the model runs, within what the analysis's options
 * state. `output_path` may be `model_path`. A failure or an interrupt leaves the old file there whole. External data is
 * copied to beside an output in another folder. */
symshape_status symshape_annotate_file(const symshape_analysis* analysis, const char* model_path,
                                       const char* output_path);
symshape_status symshape_annotate_bytes(const symshape_analysis* analysis, const void* bytes, size_t size,
                                        symshape_writer writer, void* context);

/* ---- Starting a pack ---- */

/* Writes a CMake project with one working rule and its test into `folder`, which is made if need be. With an analysis,
 * which may be NULL, each op that lacks a rule gets one to fill in. It fails rather than overwrite a file. */
symshape_status symshape_new_pack(const char* folder, const symshape_analysis* analysis);

/* ---- Numbers in, records out: for programs that would otherwise print options and parse reports ---- */

/* An option as above, if both arrays are NULL. Otherwise `text` is only the name that the numbers are for:
 *   "dim"     one size, or the least and the greatest, which is INT64_MAX for no limit
 *   "value"   an input's elements, as integers or reals
 *   "input"   an input's shape; likewise "opt", which may also be one size
 *   "budget"  bytes; the name is "" for each size */
typedef struct symshape_setting {
  const char* option;
  const char* text;
  size_t count;
  const int64_t* integers;
  const double* reals;
} symshape_setting;

/* As symshape_infer. */
symshape_status symshape_infer_with(const symshape_engine* engine, const symshape_model* model,
                                    const symshape_setting* settings, size_t setting_count,
                                    symshape_analysis** analysis);

typedef struct symshape_answer symshape_answer;

/* Settings: "input", and "value" for the contents of an input that "input" names. If an input is left out
 * whose sizes have a stated range, the verdict is on every size in the ranges. "dim" and "assume" ask that too. */
symshape_status symshape_ask_check(const symshape_analysis* analysis, const symshape_setting* settings,
                                   size_t setting_count, symshape_answer** answer);
symshape_status symshape_ask_explain(const symshape_analysis* analysis, const char* value, symshape_answer** answer);
/* Settings: the options of symshape_report_ranges. */
symshape_status symshape_ask_ranges(const symshape_analysis* analysis, const symshape_setting* settings,
                                    size_t setting_count, symshape_answer** answer);
/* Multiply-accumulates and bytes, as formulas. With the settings "input" and "value", as symshape_ask_check takes them,
 * they are numbers, the arena is added, and the verdict is that request's. It infers the model once more. */
symshape_status symshape_ask_cost(const symshape_analysis* analysis, const symshape_setting* settings,
                                  size_t setting_count, symshape_answer** answer);
/* Valid if the new model accepts every request that the old one does, and gives the same output shapes and dtypes.
 * Settings: "old-name" and "new-name", for the text. */
symshape_status symshape_ask_diff(const symshape_analysis* old_model, const symshape_analysis* new_model,
                                  const symshape_setting* settings, size_t setting_count, symshape_answer** answer);
void symshape_answer_free(symshape_answer* answer);

enum {
  SYMSHAPE_ENTRY_NULL = 0,
  SYMSHAPE_ENTRY_BOOL = 1,
  SYMSHAPE_ENTRY_INTEGER = 2,
  SYMSHAPE_ENTRY_TEXT = 3,
  SYMSHAPE_ENTRY_LIST = 4,
  SYMSHAPE_ENTRY_MAP = 5
};

typedef struct symshape_entry_info {
  int32_t kind;
  const char* key; /* in a map; otherwise NULL */
  int64_t integer; /* also a bool's 0 or 1 */
  const char* text;
  size_t count;
  const struct symshape_entry_info* const* items;
} symshape_entry_info;

/* Why a verdict is undecided. From SYMSHAPE_CAUSE_NOT_FOLLOWED on, the sizes may well decide, but symshape cannot tell.
 */
enum {
  SYMSHAPE_CAUSE_NONE = 0,
  SYMSHAPE_CAUSE_DATA = 1,
  SYMSHAPE_CAUSE_NOT_FOLLOWED = 2,
  SYMSHAPE_CAUSE_BUDGET = 3,
  SYMSHAPE_CAUSE_NO_RULE = 4
};

typedef struct symshape_answer_info {
  symshape_verdict verdict;           /* valid, for a question that has no verdict */
  const symshape_entry_info* entries; /* a map with the keys of the command's JSON */
  int32_t cause;
} symshape_answer_info;

symshape_status symshape_answer_describe(const symshape_answer* answer, const symshape_answer_info** info);
/* What the command prints. Option: "format". */
symshape_status symshape_report_answer(const symshape_answer* answer, const symshape_option* options,
                                       size_t option_count, symshape_writer writer, void* context);

/* ---- The sizes that work ---- */

/* A simple, wide family of sizes that is proved to meet every condition on the inputs: `advice` says it in words, and
 * `holds` as a condition. It is NULL if none was found. */
symshape_status symshape_analysis_works(const symshape_analysis* analysis, const symshape_condition_info** family);

/* ---- Interrupts ---- */

/* Returning nonzero ends the call under way with SYMSHAPE_INTERRUPTED, and every handle stays usable. It is asked for
 * each op and each step of a search, so it must be quick. A plan's run never asks. */
typedef int (*symshape_interrupt)(void* context);

/* For the later calls on this thread. NULL, the default, is for none. */
void symshape_set_interrupt(symshape_interrupt should_stop, void* context);

/* ---- Simplifying: an ONNX model with its size arithmetic rebuilt from its formulas, and annotated ---- */

/* In all of a model's graphs, with the calls of functions expanded. */
typedef struct symshape_node_counts {
  size_t before;
  size_t after;
} symshape_node_counts;

/* Settings: "dim", "assume", "value" and "equal-names" narrow the sizes at which the result must do what the model
 * does, and "input" fixes an input's shape. Files are written as by symshape_annotate_file. Warnings go to the engine's
 * logger. */
symshape_status symshape_simplify_file(const symshape_engine* engine, const char* model_path, const char* output_path,
                                       const symshape_setting* settings, size_t setting_count,
                                       symshape_node_counts* counts);
symshape_status symshape_simplify_bytes(const symshape_engine* engine, const void* bytes, size_t size,
                                        const symshape_setting* settings, size_t setting_count, symshape_writer writer,
                                        void* context, symshape_node_counts* counts);

/* ---- Formulas ---- */

/* Works out a size or a condition, as reports write them, with `sizes[i]` for `names[i]`. A condition gives 0 or 1, and
 * sets `is_condition`, which may be NULL. One that has no value there, or needs another size, is a bad argument. */
symshape_status symshape_evaluate(const char* formula, const char* const* names, const int64_t* sizes, size_t count,
                                  int64_t* value, int32_t* is_condition);

/* ---- Writing rules ---- */

/* As symshape_new_pack, for a `kind` of pack: "cpp", "python" or "rules". The writer is told what was made, and what to
 * do next. */
symshape_status symshape_start_pack(const char* path, const char* kind, const symshape_analysis* analysis,
                                    symshape_writer writer, void* context);
/* The folder that holds the installed symshape/pack.h. */
symshape_status symshape_include_folder(symshape_writer writer, void* context);

/* Tests one op's rule with no model, and writes what is wrong, or nothing. The engine gains two ops named testing.*.
 * The settings are text, in the notation of symshape/testing.hpp:
 *   the case      "operand" for each; "attr" as `pads=[1, 2]` or `mode="avg"`; "outputs", "version", "dim", "assume"
 *   expectations  "gives" for each result; "bounds" as `K in 0..N`; "needs", "needs-only", "fails"; the flag
 * "cross-check" */
symshape_status symshape_test_op(symshape_engine* engine, const char* op, const symshape_setting* settings,
                                 size_t setting_count, symshape_writer writer, void* context);
/* Loads a rule file, runs its tests likewise, and writes a report. */
symshape_status symshape_test_rule_file(symshape_engine* engine, const char* path, symshape_writer writer,
                                        void* context, size_t* failures);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
