#include "search.hpp"

#include <algorithm>

namespace symshape::testing {
namespace {

// A size that mends a condition is most often near the value of one of its parts, or a multiple of it.
void add_candidates(const Formula& formula, const Sizes& sizes, int64_t current, std::vector<int64_t>& candidates) {
  constexpr int64_t kLargest = int64_t{1} << 40;
  const std::optional<int64_t> part = evaluate(formula, sizes);
  if (part && std::max(*part, current) < kLargest && std::min(*part, current) > -kLargest) {
    candidates.insert(candidates.end(), {*part, *part - 1, *part + 1, 2 * *part, current - *part, current + *part});
  }
  for (const Formula& operand : formula.operands) add_candidates(operand, sizes, current, candidates);
}

}  // namespace

Search::Search(NameSet symbols, const std::vector<Formula>& conditions) : symbols_(std::move(symbols)) {
  for (const Formula& condition : conditions) add_condition(condition);
}

void Search::add_condition(const Formula& condition) {
  if (condition.kind != Formula::Kind::all) return conditions_.push_back(condition);
  for (const Formula& part : condition.operands) add_condition(part);
}

int64_t Search::below(size_t limit) { return static_cast<int64_t>(random_() % limit); }

// Small sizes find the edge cases, and large ones tell min(N, 500) from N.
int64_t Search::random_size(int attempt) {
  constexpr size_t kLimits[] = {3, 6, 6, 13, 13, 70, 70, 3000};
  return below(kLimits[below(4) == 0 ? below(7) : attempt % std::size(kLimits)]);
}

void Search::mend(const Formula& condition, Sizes& sizes) {
  const NameSet names = names_in(condition);
  if (names.empty()) return;
  int64_t& size = sizes[*std::next(names.begin(), below(names.size()))];
  const int64_t before = size;
  std::vector<int64_t> candidates;
  add_candidates(condition, sizes, size, candidates);
  for (int i = 0; i < 16; ++i) candidates.push_back(below(i < 8 ? 12 : 130));
  std::sort(candidates.begin(), candidates.end());
  candidates.erase(std::unique(candidates.begin(), candidates.end()), candidates.end());
  std::shuffle(candidates.begin(), candidates.end(), random_);
  // Negative sizes come last, since few symbols may take them.
  std::stable_partition(candidates.begin(), candidates.end(), [](int64_t candidate) { return candidate >= 0; });
  for (const int64_t candidate : candidates) {
    size = candidate;
    if (holds(condition, sizes)) return;
  }
  size = below(2) == 0 ? before : 1 + below(8);
}

bool Search::settle(Sizes& sizes) {
  for (size_t step = 0; step < 8 + 2 * symbols_.size(); ++step) {
    std::vector<const Formula*> broken;
    for (const Formula& condition : conditions_) {
      if (!holds(condition, sizes)) broken.push_back(&condition);
    }
    if (broken.empty()) return true;
    mend(*broken[below(broken.size())], sizes);
  }
  return false;
}

std::vector<Sizes> Search::find(int attempts) {
  std::vector<Sizes> found;
  for (int attempt = 0; attempt < attempts; ++attempt) {
    Sizes sizes;
    for (const std::string& symbol : symbols_) sizes[symbol] = random_size(attempt);
    if (settle(sizes) && std::find(found.begin(), found.end(), sizes) == found.end()) found.push_back(sizes);
  }
  return found;
}

}  // namespace symshape::testing
