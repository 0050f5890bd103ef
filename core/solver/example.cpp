#include "core/solver/example.hpp"

#include <algorithm>
#include <array>

#include "core/base/checked.hpp"
#include "core/base/limits.hpp"

namespace symshape::core {
namespace {

// The symbols fall into three groups, and each group is either small or large.
class Example {
 public:
  static constexpr unsigned kGroups = 3;
  using Number = std::optional<int64_t>;  // nothing if it is undefined, or not worth working out

  Example(const Algebra& algebra, const Facts& facts, Heed heed) : algebra_(algebra), facts_(facts), heed_(heed) {}

  // The bits of `large` are the groups that are.
  bool shows(unsigned large, Expr e, Interval wanted) {
    large_ = large;
    count_ = 0;
    const Number value = at(e);
    return value && wanted.contains(*value) && meets_facts();
  }
  [[nodiscard]] unsigned groups_read() const { return groups_read_; }
  [[nodiscard]] bool gave_up() const { return gave_up_; }

 private:
  bool meets_facts() {
    static_assert(kExampleSteps < 3 * kMaxRevisitedFacts, "a symbol whose older facts are hidden uses up the steps");
    for (size_t i = 0; i < count_; ++i) {
      const std::span<const Cond> mentions = facts_.mentions(related_[i]);
      const bool heeds_all = heed_ == Heed::all_facts || (heed_ == Heed::most_facts && mentions.size() <= kNearbyFacts);
      for (const Cond fact : mentions) {
        const Kind kind = algebra_.kind(fact);
        if (!heeds_all && kind != Kind::is_zero && kind != Kind::is_nonnegative) continue;
        steps_ -= algebra_.written_size(fact);
        gave_up_ |= steps_ < 0;
        if (gave_up_ || at(fact) != 1) return false;
      }
    }
    return !gave_up_;
  }

  Number of_symbol(SymbolId symbol) {
    const IntegerSet& domain = facts_.domain(symbol);
    if (const std::optional<Expr> replacement = facts_.replacement(symbol)) {
      steps_ -= algebra_.written_size(*replacement);
      gave_up_ |= steps_ < 0;
      const Number value = gave_up_ ? std::nullopt : at(*replacement);
      return value && domain.contains(*value) ? value : std::nullopt;
    }
    size_t rank = symbol;
    if (facts_.is_related(symbol)) {
      rank = std::find(related_.begin(), related_.begin() + count_, symbol) - related_.begin();
      gave_up_ |= rank == related_.size();
      if (gave_up_) return std::nullopt;
      if (rank == count_) related_[count_++] = symbol;
    }
    const unsigned group = 1U << (rank % kGroups);
    groups_read_ |= group;
    constexpr int64_t kLarge = 1'024;
    const int64_t near = (large_ & group) != 0 ? kLarge : 0;
    if (domain.is_interval()) return std::clamp(near, domain.hull().lower, domain.hull().upper);
    return domain.first_from(near).value_or(domain.hull().upper);
  }

  static Number narrowed(Wide number) { return fits_int64(number) ? Number(number) : std::nullopt; }

  template <class Combine>
  Number fold(std::span<const Expr> operands, Combine combine) {
    Number result = at(operands[0]);
    for (size_t i = 1; i < operands.size() && result; ++i) {
      const Number next = at(operands[i]);
      result = next ? combine(*result, *next) : std::nullopt;
    }
    return result;
  }

  Number of_sum(Expr sum) {
    const std::span<const Expr> monomials = algebra_.operands(sum);
    Number total = algebra_.value(sum);
    for (size_t i = 0; i < monomials.size() && total; ++i) {
      const Number next = at(monomials[i]);
      total = next ? narrowed(*total + Wide{*next} * algebra_.coefficients(sum)[i]) : std::nullopt;
    }
    return total;
  }

  Number of_junction(std::span<const Cond> parts, int64_t decisive) {
    Number result = 1 - decisive;
    for (const Cond part : parts) {
      const Number next = at(part);
      if (next == decisive) return next;
      if (!next) result = std::nullopt;
    }
    return result;
  }

  // A broadcast's value, or else whether it has one.
  Number of_broadcast(Expr e) {
    bool agree = true;
    const Number common = fold(algebra_.operands(e), [&](int64_t a, int64_t b) {
      agree &= a == b || a == 1 || b == 1;
      return Number(a == 1 ? b : a);
    });
    if (!common || algebra_.kind(e) == Kind::broadcast) return agree ? common : std::nullopt;
    return agree == (algebra_.kind(e) == Kind::broadcastable);
  }

  Number at(Expr e) {
    const std::span<const Expr> operands = algebra_.operands(e);
    const auto test = [&](auto holds) {
      const Number value = at(operands[0]);
      return value ? Number(holds(*value)) : std::nullopt;
    };
    switch (algebra_.kind(e)) {
      case Kind::constant:
      case Kind::truth: return algebra_.value(e);
      case Kind::symbol: return of_symbol(algebra_.sole_symbol(e));
      case Kind::sum: return of_sum(e);
      case Kind::product: return fold(operands, [](int64_t a, int64_t b) { return narrowed(Wide{a} * b); });
      case Kind::floor_div:
        return fold(operands, [](int64_t a, int64_t b) {
          return b == 0 || a == INT64_MIN ? std::nullopt : Number(floor_quotient(a, b));
        });
      case Kind::min: return fold(operands, [](int64_t a, int64_t b) { return Number(std::min(a, b)); });
      case Kind::max: return fold(operands, [](int64_t a, int64_t b) { return Number(std::max(a, b)); });
      case Kind::select: {
        const Number chosen = at(operands[0]);
        return chosen ? at(operands[*chosen == 1 ? 1 : 2]) : std::nullopt;
      }
      case Kind::rounded:
      case SYMSHAPE_REAL_KINDS: return std::nullopt;
      case Kind::is_zero: return test([](int64_t value) { return value == 0; });
      case Kind::is_nonzero: return test([](int64_t value) { return value != 0; });
      case Kind::is_nonnegative: return test([](int64_t value) { return value >= 0; });
      case Kind::all: return of_junction(operands, 0);
      case Kind::any: return of_junction(operands, 1);
      case Kind::broadcast:
      case Kind::broadcastable:
      case Kind::not_broadcastable: return of_broadcast(e);
    }
    unreachable_kind();
  }

  const Algebra& algebra_;
  const Facts& facts_;
  Heed heed_;
  unsigned large_ = 0;
  unsigned groups_read_ = 0;
  std::array<SymbolId, kNearbyFacts> related_{};  // whose facts must be checked
  size_t count_ = 0;
  int64_t steps_ = kExampleSteps;
  bool gave_up_ = false;
};

}  // namespace

bool has_example(const Algebra& algebra, const Facts& facts, Expr e, Interval wanted, Heed heed) {
  Example example(algebra, facts, heed);
  for (const unsigned large : {0U, 1U, 2U, 4U, 3U, 5U, 6U, 7U}) {
    if ((large & ~example.groups_read()) != 0) continue;
    if (example.shows(large, e, wanted)) return true;
    if (example.gave_up()) break;
  }
  return false;
}

}  // namespace symshape::core
