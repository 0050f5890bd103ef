#include "sketch.hpp"
#include "source_pack.hpp"

// symshape_add_pack_test defines it.
extern "C" const char symshape_pack_under_test[];

namespace symshape::testing {

Engine& test_engine() {
  static Engine engine = [] {
    Engine made(SYMSHAPE_PACKS_BUILT_IN);
    made.load_packs(symshape_pack_under_test);
    made.add_pack(source_pack());
    return made;
  }();
  return engine;
}

}  // namespace symshape::testing
