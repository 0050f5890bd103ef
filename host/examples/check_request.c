/* Embeds symshape from plain C: builds a model op by op, compiles a plan, and checks two requests with it. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "symshape/symshape.h"

static void must(symshape_status status) {
  if (status == SYMSHAPE_OK) return;
  fprintf(stderr, "%s\n", symshape_last_error());
  exit(2);
}

static int print(void* file, const char* bytes, size_t size) { return fwrite(bytes, 1, size, file) != size; }

/* patches = SpaceToDepth(image, blocksize=4). With a file, call symshape_model_from_path instead. */
static symshape_model* build_model(void) {
  static const int64_t sizes[] = {-1, 3, -1, -1};
  static const char* const size_names[] = {"batch", NULL, "height", "width"};
  static const int64_t block = 4;
  const symshape_declaration image = {
      .kind = SYMSHAPE_VALUE_TENSOR, .dtype = SYMSHAPE_FLOAT32, .rank = 4, .sizes = sizes, .size_names = size_names};
  const symshape_attribute blocksize = {.kind = SYMSHAPE_ATTRIBUTE_INTEGER, .count = 1, .integers = &block};
  const char* operand = "image";
  const char* result = "patches";

  symshape_builder* builder = NULL;
  symshape_model* model = NULL;
  must(symshape_builder_create(&builder));
  must(symshape_builder_add_input(builder, operand, &image));
  must(symshape_builder_add_op(builder, "ai.onnx.SpaceToDepth", 13, "stem", &operand, 1, &result, 1));
  must(symshape_builder_add_attribute(builder, "blocksize", &blocksize));
  must(symshape_builder_add_output(builder, result));
  must(symshape_builder_finish(builder, &model));
  symshape_builder_free(builder);
  return model;
}

int main(void) {
  /* Once, at start-up. */
  symshape_engine* engine = NULL;
  symshape_analysis* analysis = NULL;
  symshape_plan* plan = NULL;
  const symshape_plan_info* info = NULL;
  symshape_model* model = build_model();
  must(symshape_engine_create(SYMSHAPE_PACKS_BUILT_IN, NULL, NULL, &engine));
  must(symshape_infer(engine, model, NULL, 0, &analysis));
  must(symshape_plan_create(analysis, NULL, 0, &plan));
  must(symshape_plan_describe(plan, &info));
  symshape_model_free(model);
  symshape_engine_free(engine);

  /* Once for each thread. */
  void* scratch = malloc(info->scratch_bytes);

  /* For each request. The analysis is needed only to explain a refusal. */
  static const int64_t requests[][4] = {{2, 3, 32, 48}, {2, 3, 30, 48}};
  for (size_t i = 0; i < sizeof requests / sizeof *requests; ++i) {
    const symshape_input input = {.shape = requests[i], .rank = 4};
    symshape_buffer output;
    symshape_verdict verdict;
    must(symshape_plan_run(plan, &input, 1, scratch, info->scratch_bytes, &output, 1, &verdict));
    if (verdict == SYMSHAPE_VERDICT_INVALID) {
      must(symshape_report_check(analysis, &input, 1, NULL, 0, print, stdout, &verdict));
      continue;
    }
    printf("the output takes %" PRId64 " bytes, with sizes", output.bytes);
    for (int64_t axis = 0; axis < output.rank; ++axis) printf(" %" PRId64, output.shape[axis]);
    printf("\n");
  }

  free(scratch);
  symshape_plan_free(plan);
  symshape_analysis_free(analysis);
  return 0;
}
