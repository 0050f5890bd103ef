/* Compares the guard in first.h with the library's plan. The guard in second.h is of the same model, without an arena.
 *
 *   compare MODEL [--dim RANGE]... < REQUESTS
 *
 * A request is a rank and that many sizes for each input. Each is tried as it is, and then with random changes. It
 * prints how many requests got each verdict, or the first disagreement. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "first.h"
#include "first.h" /* NOLINT: twice does no harm */
#include "second.h"
#include "symshape/arena.h"

enum { kMostRank = 65, kMostElements = 16, kChangesPerRequest = 400 };

typedef struct {
  size_t rank, element_count;
  int64_t shape[kMostRank], elements[kMostElements];
} tensor;

static tensor recorded[first_input_count + 1], request[first_input_count + 1];
static const size_t input_count = first_input_count, output_count = first_output_count;
static const symshape_plan_info* plan_info;
static symshape_plan* plan;
static void* scratch;
static long verdict_counts[4];

#define EXPECT(condition) expect(condition, #condition)
static void expect(int holds, const char* condition) {
  if (holds) return;
  printf("%s is false at", condition);
  for (size_t i = 0; i < input_count; ++i) {
    for (size_t axis = 0; axis < request[i].rank; ++axis)
      printf("%c%" PRId64, axis ? 'x' : ' ', request[i].shape[axis]);
  }
  printf(" (the library's last error: %s)\n", symshape_last_error());
  exit(1);
}

static uint64_t random_below(uint64_t limit) {
  static uint64_t state = 88172645463325252u;
  state ^= state << 13;
  state ^= state >> 7;
  state ^= state << 17;
  return state % limit;
}

static int64_t random_size(int64_t old) {
  const int64_t large = (int64_t)random_below((uint64_t)1 << random_below(64));
  const int64_t choices[] = {0,
                             1,
                             (int64_t)random_below(40) - 1,
                             (int64_t)random_below(3000),
                             32 * (int64_t)random_below(40),
                             old % 1000000 * 2,
                             old % 1000000 + 1,
                             large,
                             large >> 30,
                             INT64_MAX - large % 3};
  return choices[random_below(sizeof choices / sizeof *choices)];
}

/* Sizes that are equal mostly move together, so that many requests stay valid. */
static void change_request(void) {
  tensor* chosen = &request[random_below(input_count)];
  const size_t axis = chosen->rank == 0 ? 0 : random_below(chosen->rank);
  const int64_t old = chosen->shape[axis], size = random_size(old);
  const int moves_all = random_below(4) != 0;
  chosen->shape[axis] = size;
  for (size_t i = 0; i < input_count; ++i) {
    if (moves_all && request[i].shape[axis] == old) request[i].shape[axis] = size;
    if (!plan_info->reads_elements[i]) continue;
    request[i].element_count = recorded[i].rank == 0 ? 1 : (size_t)recorded[i].shape[0] % kMostElements;
    if (random_below(3) == 0) request[i].element_count = random_below(3);
    for (size_t j = 0; j < request[i].element_count; ++j)
      request[i].elements[j] = random_below(2) ? random_size(3) : -1;
  }
  if (random_below(50) == 0) chosen->rank = random_below(chosen->rank + 2) % kMostRank;
}

static void compare_outputs(const first_result* result, const symshape_buffer* buffers) {
  for (size_t i = 0; i < output_count; ++i) {
    const first_output* output = &result->outputs[i];
    EXPECT(output->rank == buffers[i].rank && output->bytes == buffers[i].bytes && output->exact == buffers[i].exact);
    for (int64_t axis = 0; axis < output->rank; ++axis) EXPECT(output->shape[axis] == buffers[i].shape[axis]);
  }
}

static void compare_request(void) {
  static symshape_input inputs[first_input_count + 1];
  static first_input first_inputs[first_input_count + 1];
  static second_input second_inputs[first_input_count + 1];
  static symshape_buffer buffers[first_output_count + 1];
  static first_result result;
  static second_result plain;
  static first_arena placed;
  symshape_arena arena;
  symshape_verdict verdict = first_error;
  int has_elements = 0;
  for (size_t i = 0; i < input_count; ++i) {
    const tensor* given = &request[i];
    inputs[i] = (symshape_input){given->shape, given->rank, given->elements, given->element_count};
    first_inputs[i] = (first_input){given->shape, given->rank, given->elements, given->element_count};
    second_inputs[i] = (second_input){given->shape, given->rank, given->elements, given->element_count};
    has_elements |= given->element_count != 0;
  }
  symshape_plan_run(plan, inputs, input_count, scratch, plan_info->scratch_bytes, buffers, output_count, &verdict);
  ++verdict_counts[verdict + 1];
  EXPECT(first_check(first_inputs, input_count, &result) == verdict);
  EXPECT(second_check(second_inputs, input_count, &plain) == verdict || has_elements);
  EXPECT((result.reason[0] == '\0') == (verdict == first_valid));
  if (verdict < first_valid) {
    EXPECT(!first_place(&result, &placed));
    return;
  }
  compare_outputs(&result, buffers);
  if (symshape_plan_run_arena(plan, inputs, input_count, scratch, plan_info->scratch_bytes, NULL, 0, &arena,
                              &verdict)) {
    EXPECT(!first_place(&result, &placed));
    return;
  }
  EXPECT(first_place(&result, &placed) && arena.value_count == first_value_count);
  EXPECT(placed.bytes == arena.bytes && placed.live_bytes == arena.live_bytes &&
         placed.is_complete == arena.is_complete);
  EXPECT(memcmp(placed.offsets, arena.offsets, arena.value_count * sizeof(int64_t)) == 0);
}

static void compare_names(const symshape_analysis* analysis) {
  const symshape_value_info* port;
  for (size_t i = 0; symshape_analysis_input(analysis, i, &port) == SYMSHAPE_OK; ++i) {
    EXPECT(strncmp(first_input_name(i), port->name, 4000) == 0);
  }
  for (size_t i = 0; symshape_analysis_output(analysis, i, &port) == SYMSHAPE_OK; ++i) {
    EXPECT(strncmp(first_output_name(i), port->name, 4000) == 0);
  }
  EXPECT(!first_input_name(input_count) && !first_output_name(output_count) && !first_value_name(first_value_count));
}

/* A guard that computes in floats has these without the maths library. */
static void compare_floats(void) {
#ifdef DBL_MAX
  for (int i = 0; i < 20000; ++i) {
    const int exponent = i % 2 ? (int)random_below(80) - 70 : (int)random_below(2090) - 1120;
    const double x = ldexp((double)random_below((uint64_t)1 << (1 + random_below(53))), exponent), y = i % 3 ? x : -x;
    EXPECT(first_sqrt(x) == sqrt(x) && first_floor(y) == floor(y) && first_nearest(y, 0) == nearbyint(y));
    EXPECT(x > 3e38 || first_real_value(first_real_to_float32, y, 0) == (float)y);
  }
#endif
}

static void compare_layout(const symshape_analysis* analysis) {
#ifdef second_layout_bytes
  symshape_layout* layout;
  const symshape_arena* arena;
  EXPECT(symshape_layout_create(analysis, SYMSHAPE_DEFAULT_ALIGNMENT, &layout) == SYMSHAPE_OK);
  EXPECT(symshape_layout_describe(layout, &arena) == SYMSHAPE_OK && arena->value_count == second_value_count);
  EXPECT(arena->bytes == second_layout_bytes && arena->is_complete == second_layout_is_complete);
  EXPECT(memcmp(second_layout_offsets, arena->offsets, arena->value_count * sizeof(int64_t)) == 0);
  symshape_layout_free(layout);
#endif
  (void)analysis;
}

static int read_request(void) {
  for (size_t i = 0; i < input_count; ++i) {
    if (scanf("%zu", &recorded[i].rank) != 1) return 0;
    for (size_t axis = 0; axis < recorded[i].rank; ++axis) EXPECT(scanf("%" SCNd64, &recorded[i].shape[axis]) == 1);
  }
  return input_count > 0;
}

int main(int argc, char** argv) {
  symshape_option options[64];
  size_t option_count = 0;
  symshape_engine* engine;
  symshape_model* model;
  symshape_analysis* analysis;
  for (int i = 2; i + 1 < argc && option_count < 64; i += 2)
    options[option_count++] = (symshape_option){argv[i] + 2, argv[i + 1]};
  EXPECT(symshape_engine_create(SYMSHAPE_PACKS_BUILT_IN, NULL, NULL, &engine) == SYMSHAPE_OK);
  EXPECT(symshape_model_from_path(argv[1], &model) == SYMSHAPE_OK);
  EXPECT(symshape_infer(engine, model, options, option_count, &analysis) == SYMSHAPE_OK);
  EXPECT(symshape_plan_create_arena(analysis, NULL, 0, SYMSHAPE_DEFAULT_ALIGNMENT, &plan) == SYMSHAPE_OK);
  EXPECT(symshape_plan_describe(plan, &plan_info) == SYMSHAPE_OK);
  scratch = malloc(plan_info->scratch_bytes);

  compare_names(analysis);
  compare_floats();
  compare_layout(analysis);
  if (input_count == 0) compare_request();
  while (read_request()) {
    for (int i = 0; i <= kChangesPerRequest; ++i) {
      memcpy(request, recorded, sizeof request);
      for (int changes = i == 0 ? 0 : 1 + i % 3; changes > 0; --changes) change_request();
      compare_request();
    }
  }
  printf("%ld %ld %ld %ld\n", verdict_counts[0], verdict_counts[1], verdict_counts[2], verdict_counts[3]);
  free(scratch);
  symshape_plan_free(plan);
  symshape_analysis_free(analysis);
  symshape_model_free(model);
  symshape_engine_free(engine);
  return 0;
}
