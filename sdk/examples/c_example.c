/* A pack in plain C11. After a host function fails, all later ones fail too and leave their outputs untouched, so a
 * rule that starts its variables at zero need check only the calls whose results it looks into. */
#include <string.h>
#include <symshape/pack.h>

/* [N, C] gives [N, 2*C]. */
static symshape_outcome infer_twice(const symshape_host* host, symshape_op* op, const void* data) {
  (void)data;
  symshape_value x = {0}, y = {0};
  if (host->get_input(op, 0, &x) != SYMSHAPE_DONE) return SYMSHAPE_FAILED;
  if (x.kind == SYMSHAPE_VALUE_ABSENT || x.kind == SYMSHAPE_VALUE_LIST) return host->reject(op, "x must be a tensor");
  if (x.rank == SYMSHAPE_UNKNOWN_RANK) return SYMSHAPE_LEFT_OPEN;
  if (x.rank != 2) return host->reject(op, "x must have rank 2");

  symshape_dim dims[2] = {x.dims[0]};
  host->compute(op, SYMSHAPE_MULTIPLY, symshape_constant(2), x.dims[1], &dims[1]);
  host->make_tensor(op, x.dtype, 2, dims, 0, NULL, &y);
  return host->set_output(op, 0, &y);
}

/* Keeps the first k entries of the last axis, where k is the one element of the second operand. */
static symshape_outcome infer_head(const symshape_host* host, symshape_op* op, const void* data) {
  (void)data;
  enum { kMaxRank = 16 };
  symshape_value x = {0}, k = {0}, y = {0};
  host->get_input(op, 0, &x);
  if (host->get_input(op, 1, &k) != SYMSHAPE_DONE) return SYMSHAPE_FAILED;
  if (x.kind == SYMSHAPE_VALUE_ABSENT || k.kind == SYMSHAPE_VALUE_ABSENT) return host->reject(op, "it needs x and k");
  if (x.rank == 0 || k.rank > 0) return host->reject(op, "x must have an axis, and k must be a scalar");
  if (x.rank == SYMSHAPE_UNKNOWN_RANK || k.rank == SYMSHAPE_UNKNOWN_RANK) return SYMSHAPE_LEFT_OPEN;
  if (x.rank > kMaxRank) return host->report_fault(op, "it handles at most 16 axes");

  const symshape_dim length = x.dims[x.rank - 1], zero = symshape_constant(0);
  const symshape_element* elements = NULL;
  if (host->get_elements(op, &k, &elements) != SYMSHAPE_DONE) return SYMSHAPE_FAILED;
  symshape_dim kept = {0};
  if (k.count == 1 && elements[0].kind == SYMSHAPE_ELEMENT_INTEGER) {
    symshape_cond fits = {0};
    kept = elements[0].value;
    host->compare(op, SYMSHAPE_LESS_EQUAL, kept, length, &fits);
    host->require(op, fits, "k must not exceed the last axis");
  } else {
    host->make_unknown(op, &zero, &length, &kept);
  }

  symshape_dim dims[kMaxRank];
  memcpy(dims, x.dims, (size_t)x.rank * sizeof *dims);
  dims[x.rank - 1] = kept;
  host->make_tensor(op, x.dtype, x.rank, dims, 0, NULL, &y);
  return host->set_output(op, 0, &y);
}

static symshape_outcome register_rules(const symshape_host* host, symshape_registry* registry) {
  if (host->size < sizeof *host) return host->refuse_load(registry, "it needs a newer symshape");
  host->add_rule(registry, "com.example.Twice", infer_twice, NULL, 0);
  host->add_rule(registry, "custom_op.twice", infer_twice, NULL, 0);
  host->add_rule(registry, "com.example.Head", infer_head, NULL, 0);
  return host->add_rule(registry, "custom_op.head", infer_head, NULL, 0);
}

SYMSHAPE_DEFINE_C_PACK("c_example", register_rules);
