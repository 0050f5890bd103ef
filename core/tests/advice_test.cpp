// Reads the contract's advice as a user would, and follows it on models that really run.
#include <gtest/gtest.h>

#include "core/queries/evaluator.hpp"
#include "core/tests/toy_model.hpp"

namespace symshape::core {
namespace {

struct AdviceReading {
  explicit AdviceReading(std::string advice) : text(std::move(advice)) {}

  [[nodiscard]] int64_t number_after(const std::string& words, int64_t otherwise) const {
    const size_t at = text.find(words + ' ');
    return at == std::string::npos ? otherwise : std::stoll(text.substr(at + words.size()));
  }
  [[nodiscard]] bool allows(int64_t size) const {
    return size == number_after("fixed at", size) && size >= number_after("at least", number_after("from", 0)) &&
           size <= number_after("at most", number_after(" to", size)) &&
           size % number_after("multiple of", 1) == number_after("plus", 0);
  }
  [[nodiscard]] bool is_a_range() const { return !text.starts_with("any"); }

  std::string text;
};

// Whether sizes that ran still do with the clause's symbols set to the advised size.
void expect_advice_holds(const toy::RandomCase& sample, const Clause& clause, int64_t size) {
  const Analysis& analysis = *sample.analysis;
  const AdviceReading advice(clause.advice);
  const std::vector<SymbolId> symbols = analysis.algebra.symbols_in(clause.condition);
  if (!std::ranges::all_of(symbols, [&](SymbolId id) { return analysis.symbols[id].range.contains(size); })) return;
  Evaluator evaluator(analysis, analysis.algebra);
  const Slot holds = evaluator.add(clause.condition);
  evaluator.run(Box(3, {size, size}));
  if (advice.allows(size) || advice.is_a_range()) {
    ASSERT_EQ(is_true(evaluator[holds]), advice.allows(size)) << size;
  }
  if (!advice.allows(size) || !advice.text.ends_with("works")) return;

  const std::vector<toy::Sizes> all = sample.all_sizes();
  for (size_t i = size % 37; i < all.size(); i += 37) {
    toy::Sizes sizes = all[i];
    if (sample.run(sizes).failed) continue;
    for (const SymbolId id : symbols) sizes[id] = size;
    ASSERT_FALSE(sample.run(sizes).failed) << testing::PrintToString(sizes);
  }
}

TEST(Advice, HoldsOnRandomModels) {
  int ranges = 0, multiples = 0;
  for (uint32_t seed = 400; seed < 560; ++seed) {
    toy::RandomCase sample(seed);
    if (!sample.analysis) continue;
    if (seed % 3 != 0) sample.analysis = sample.model.infer();
    for (const Clause& clause : sample.analysis->contract.clauses) {
      if (clause.advice.empty()) continue;
      SCOPED_TRACE(sample.model.listing() + clause.advice);
      ++(AdviceReading(clause.advice).is_a_range() ? ranges : multiples);
      for (int64_t size = 1; size <= 60; ++size) expect_advice_holds(sample, clause, size);
    }
  }
  EXPECT_GT(std::min(ranges, multiples), 10);
}

}  // namespace
}  // namespace symshape::core
