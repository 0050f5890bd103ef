/* A pack with one fault, chosen when it is compiled, that must stop it from loading. */
#include "symshape/pack.h"

#ifdef NO_DESCRIPTOR
#define DESCRIPTOR_NAME misnamed_descriptor
#else
#define DESCRIPTOR_NAME symshape_pack_descriptor
#endif

void function_of_an_absent_library(void);

static symshape_outcome leave_open(const symshape_host* host, symshape_op* op, const void* data) {
  (void)host, (void)op, (void)data;
#ifdef MISSING_SYMBOL
  function_of_an_absent_library();
#endif
  return SYMSHAPE_LEFT_OPEN;
}

static symshape_outcome register_rules(const symshape_host* host, symshape_registry* registry) {
  host->add_rule(registry, "unloadable.First", leave_open, NULL, 0);
#ifdef REFUSES
  return host->refuse_load(registry, "its licence file is absent");
#else
  return host->add_rule(registry, "sample.Halve", leave_open, NULL, 0);
#endif
}

#ifdef NEWER_ABI
#define PACK_ABI_VERSION 99
#else
#define PACK_ABI_VERSION SYMSHAPE_ABI_VERSION
#endif

SYMSHAPE_PACK_LINKAGE const symshape_pack DESCRIPTOR_NAME = {PACK_ABI_VERSION, sizeof(symshape_pack), "unloadable",
                                                             register_rules};
