// Plans evaluate the contract, which is reduced from the log. These hold the one against the other.
#include <gtest/gtest.h>

#include "core/tests/random_formulas.hpp"
#include "core/tests/toy_model.hpp"

namespace symshape::core {
namespace {

// Of entries or clauses.
template <class Conditions>
bool all_hold(const Analysis& analysis, const Conditions& conditions, const toy::Sizes& sizes) {
  return std::all_of(conditions.begin(), conditions.end(), [&](const auto& one) {
    return formulas::value_at(analysis.algebra, one.condition, {sizes[0], sizes[1], sizes[2]}) == 1;
  });
}

// Many conditions on few sizes, so that they overlap and the contract has something to reduce.
toy::ToyModel crowded_model(formulas::Source& source) {
  const std::vector<std::string> types{"pool", "pool", "shrink", "grow", "clip",   "choose", "rest",
                                       "fold", "area", "add",    "add",  "concat", "share"};
  std::vector<std::string> names{"x", "y"};
  const auto any_of = [&](const std::vector<std::string>& items) {
    return items[source.between(0, static_cast<int64_t>(items.size()) - 1)];
  };
  toy::ToyModel model;
  model.input("x", {"A", "B"}).input("y", {"C", "B"});
  for (int64_t count = source.between(6, 16); count > 0; --count) {
    const std::vector<std::string> operands{any_of(names), any_of(names)};
    const std::string type = any_of(types);
    const int64_t axis = source.between(0, 3) / 3;
    names.push_back("v" + std::to_string(names.size()));
    model.op(type, operands, names.back(), axis, source.between(2, 4));
  }
  return model;
}

TEST(Contract, HoldsExactlyWhereTheLogDoes) {
  int valid = 0, invalid = 0, reduced = 0;
  EXPECT_TRUE(formulas::holds_for_seeds(120, [&](uint64_t seed) {
    formulas::Source source(seed, 0, false);
    const toy::ToyModel model = crowded_model(source);
    RC_LOG() << model.listing() << '\n';
    std::unique_ptr<const Analysis> analysis;
    try {
      analysis = model.infer();
    } catch (const Error& error) {
      if (error.fault() != Fault::cannot_run) throw;
    }
    if (analysis && analysis->contract.clauses.size() < analysis->requirements.size()) ++reduced;
    for (int draw = 0; draw < 150; ++draw) {
      const auto size = [&] { return source.between(1, 4) * source.between(1, draw % 3 == 0 ? 40 : 4); };
      const toy::Sizes sizes{size(), size(), size()};
      const bool runs = !model.run({{sizes[0], sizes[1]}, {sizes[2], sizes[1]}}).failed;
      RC_ASSERT(runs == (analysis && all_hold(*analysis, analysis->requirements, sizes)));
      RC_ASSERT(runs == (analysis && all_hold(*analysis, analysis->contract.clauses, sizes)));
      ++(runs ? valid : invalid);
    }
  }));
  EXPECT_GT(std::min(valid, invalid), 1'000);
  EXPECT_GT(reduced, 20);
}

TEST(Contract, WarnsOnlyWhereALimitOfTheSolverShapedIt) {
  const auto warnings_for = [](int sizes) {
    toy::ToyModel model;
    for (int i = 0; i < sizes; ++i) model.input("x" + std::to_string(i), {"N" + std::to_string(i), "2"});
    for (int i = 1; i < sizes; ++i) {
      model.op("add", {i == 1 ? "x0" : "y" + std::to_string(i - 1), "x" + std::to_string(i)}, "y" + std::to_string(i));
    }
    return model.infer()->warnings;
  };
  EXPECT_TRUE(warnings_for(4).empty());
  const std::vector<std::string> warnings = warnings_for(14);
  ASSERT_FALSE(warnings.empty());
  EXPECT_NE(warnings.back().find("may have a shorter formula, since the solver"), std::string::npos) << warnings.back();
  EXPECT_NE(warnings.back().find("add #"), std::string::npos) << warnings.back();
}

}  // namespace
}  // namespace symshape::core
