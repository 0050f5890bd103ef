// Counts and fails the library's allocations, by replacing operator new for the whole process.
#include <cstdlib>
#include <new>

#include "symshape/arena.hpp"
#include "tests/api/fixtures.hpp"

namespace {

size_t allocations = 0;
size_t allocation_limit = SIZE_MAX;

}  // namespace

void* operator new(size_t size) {
  void* memory = ++allocations > allocation_limit ? nullptr : std::malloc(size);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t /*size*/) noexcept { std::free(memory); }

namespace symshape::api_tests {
namespace {

TEST(Allocations, APlanMakesNoneWhateverItsAnswer) {
  const Plan plan(analyse(halving_bytes()));
  Plan::Scratch scratch(plan);
  std::vector<int64_t> words(plan.info().scratch_bytes / sizeof(int64_t));
  const size_t scratch_bytes = plan.info().scratch_bytes;
  const size_t before = allocations;
  for (const int64_t width : {8, 7, -1}) {
    const int64_t shape[] = {2, width};
    const symshape_input request{shape, 2, nullptr, 0};
    symshape_verdict verdict = SYMSHAPE_VERDICT_UNDECIDED;
    const symshape_status status =
        symshape_plan_run(plan.raw(), &request, 1, words.data(), scratch_bytes, scratch.buffers.data(), 2, &verdict);
    EXPECT_EQ(status == SYMSHAPE_OK, width > 0);
    EXPECT_EQ(verdict == SYMSHAPE_VERDICT_VALID, width == 8);
  }
  EXPECT_EQ(allocations, before);
}

TEST(Allocations, AnArenaTakesNone) {
  const ArenaPlan plan(analyse(halving_bytes()));
  ArenaPlan::Scratch scratch(plan);
  const size_t before = allocations;
  for (const int64_t rows : {2, 0, 1000}) {
    const int64_t shape[] = {rows, 8};
    const symshape_input request{shape, 2, nullptr, 0};
    EXPECT_EQ(plan.run(&request, 1, scratch), SYMSHAPE_VERDICT_VALID);
    EXPECT_GE(scratch.arena.bytes, rows * 8 * 4);
  }
  EXPECT_EQ(allocations, before);
}

}  // namespace
}  // namespace symshape::api_tests
