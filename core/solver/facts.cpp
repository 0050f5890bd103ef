#include "core/solver/facts.hpp"

#include <utility>

namespace symshape::core {

template <class Undo>
void Facts::changed(Undo undo) {
  epoch_ = ++last_epoch_;
  if (!trail_.empty()) trail_.emplace_back(std::move(undo));
}

Facts::SymbolFacts& Facts::about(SymbolId symbol) {
  if (symbol >= symbols_.size()) symbols_.resize(symbol + 1);
  return symbols_[symbol];
}

Interval Facts::range(Expr linear_part) const {
  const auto found = ranges_.find(linear_part.id);
  return found == ranges_.end() ? Interval{} : found->second;
}

std::span<const Cond> Facts::relations(Expr atom) const {
  const auto found = relations_.find(atom.id);
  return found == relations_.end() ? std::span<const Cond>() : latest(found->second, kMaxRelationsTried);
}

void Facts::narrow(SymbolId symbol, IntegerSet domain) {
  periodic_ |= domain.period() > 1;
  changed([this, symbol, old = std::exchange(about(symbol).domain, std::move(domain))]() mutable {
    about(symbol).domain = std::move(old);
  });
}

void Facts::replace(SymbolId symbol, Expr replacement) {
  changed(
      [this, symbol, old = std::exchange(about(symbol).replacement, replacement)] { about(symbol).replacement = old; });
}

void Facts::add_mention(SymbolId symbol, Cond fact, bool relates) {
  SymbolFacts& facts = about(symbol);
  facts.mentions.push_back(fact);
  changed([this, symbol, old = std::exchange(facts.related, facts.related || relates)] {
    about(symbol).mentions.pop_back();
    about(symbol).related = old;
  });
}

void Facts::narrow_range(Expr linear_part, Interval range) {
  Interval& known = ranges_[linear_part.id];
  changed([this, linear_part, old = std::exchange(known, intersect(known, range))] {
    if (old == Interval{}) {
      ranges_.erase(linear_part.id);
    } else {
      ranges_[linear_part.id] = old;
    }
  });
}

void Facts::add_relation(Expr atom, Cond fact, bool is_equation) {
  has_equations_ |= is_equation;
  relations_[atom.id].push_back(fact);
  changed([this, atom] { relations_[atom.id].pop_back(); });
}

void Facts::insert(std::unordered_set<uint32_t>& set, Cond fact) {
  if (set.insert(fact.id).second) changed([&set, fact] { set.erase(fact.id); });
}

size_t Facts::open() {
  trail_.emplace_back([this, epoch = epoch_, periodic = periodic_, has_equations = has_equations_] {
    epoch_ = epoch;
    periodic_ = periodic;
    has_equations_ = has_equations;
  });
  return trail_.size() - 1;
}

void Facts::close(size_t mark) {
  for (; trail_.size() > mark; trail_.pop_back()) trail_.back()();
}

}  // namespace symshape::core
