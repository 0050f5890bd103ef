/* The embedding API from C11: load a pack, build a model, infer, and size an output. Its argument is the sample pack.
 */
#include <stdio.h>
#include <string.h>

#include "symshape/symshape.h"

#define CHECK(condition)                                                      \
  if (!(condition)) {                                                         \
    fprintf(stderr, "line %d failed: %s\n", __LINE__, symshape_last_error()); \
    return 1;                                                                 \
  }

int main(int argc, char** argv) {
  symshape_engine* engine;
  CHECK(argc == 2 && symshape_engine_create(0, NULL, NULL, &engine) == SYMSHAPE_OK);
  CHECK(symshape_engine_load_packs(engine, argv[1]) == SYMSHAPE_OK);

  const symshape_declaration x = {.kind = SYMSHAPE_VALUE_TENSOR,
                                  .dtype = SYMSHAPE_FLOAT32,
                                  .rank = 2,
                                  .sizes = (const int64_t[]){3, -1},
                                  .size_names = (const char*[]){NULL, "width"}};
  symshape_builder* builder;
  symshape_model* model;
  CHECK(symshape_builder_create(&builder) == SYMSHAPE_OK);
  CHECK(symshape_builder_add_input(builder, "x", &x) == SYMSHAPE_OK);
  CHECK(symshape_builder_add_op(builder, "sample.Halve", 1, NULL, (const char*[]){"x"}, 1, (const char*[]){"y"}, 1) ==
        SYMSHAPE_OK);
  CHECK(symshape_builder_add_output(builder, "y") == SYMSHAPE_OK);
  CHECK(symshape_builder_finish(builder, &model) == SYMSHAPE_OK);

  symshape_analysis* analysis;
  const symshape_value_info* y;
  symshape_plan* plan;
  CHECK(symshape_infer(engine, model, NULL, 0, &analysis) == SYMSHAPE_OK);
  CHECK(symshape_analysis_output(analysis, 0, &y) == SYMSHAPE_OK);
  CHECK(strcmp(y->type->text, "float32[3, width // 2]") == 0);
  CHECK(symshape_plan_create(analysis, NULL, 0, &plan) == SYMSHAPE_OK);
  symshape_builder_free(builder);
  symshape_engine_free(engine);
  symshape_model_free(model);
  symshape_analysis_free(analysis);

  const symshape_input request = {.shape = (const int64_t[]){3, 10}, .rank = 2};
  int64_t scratch[256];
  symshape_buffer buffer;
  symshape_verdict verdict;
  CHECK(symshape_plan_run(plan, &request, 1, scratch, sizeof scratch, &buffer, 1, &verdict) == SYMSHAPE_OK);
  CHECK(verdict == SYMSHAPE_VERDICT_VALID && buffer.shape[1] == 5 && buffer.bytes == 60);
  symshape_plan_free(plan);
  return 0;
}
