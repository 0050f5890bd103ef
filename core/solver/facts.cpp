#include "core/solver/facts.hpp"

#include <cassert>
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
  assert(!domain.empty() && "a contradiction is reported, not stored");
  periodic_ |= domain.period() > 1;
  changed([this, symbol, old = std::exchange(about(symbol).domain, std::move(domain))]() mutable {
    about(symbol).domain = std::move(old);
  });
}

void Facts::replace(SymbolId symbol, Expr replacement) {
  assert(!about(symbol).replacement && "a symbol is replaced once");
  changed(
      [this, symbol, old = std::exchange(about(symbol).replacement, replacement)] { about(symbol).replacement = old; });
}

void Facts::set_ends(SymbolId symbol, Ends ends) {
  changed([this, symbol, old = std::exchange(about(symbol).ends, ends)] { about(symbol).ends = old; });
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

void Facts::add_opposing(Move move, Cond fact) {
  about(move.symbol).opposing[move.up].push_back(fact);
  changed([this, move] { about(move.symbol).opposing[move.up].pop_back(); });
}

void Facts::add_lemma(Move move, Cond lemma) {
  const uint64_t epoch = epoch_;
  add_opposing(move, lemma);
  epoch_ = epoch;
}

void Facts::add_dormant(SymbolId symbol, Cond bound) {
  about(symbol).dormant.push_back(bound);
  changed([this, symbol] { about(symbol).dormant.pop_back(); });
}

std::vector<Cond> Facts::take_dormant(SymbolId symbol) {
  std::vector<Cond> taken = std::exchange(about(symbol).dormant, {});
  if (!taken.empty()) changed([this, symbol, taken] { about(symbol).dormant = taken; });
  return taken;
}

// The epoch from before a scope returns when that ends, and must not then have answers that rest on its facts.
void Facts::resume(uint64_t epoch) {
  if (epoch != outer_epoch_) epoch_ = epoch;
}

void Facts::insert(std::unordered_set<uint32_t>& set, Cond fact) {
  if (set.insert(fact.id).second) changed([&set, fact] { set.erase(fact.id); });
}

size_t Facts::open() {
  trail_.emplace_back(
      [this, outer = std::exchange(outer_epoch_, epoch_), periodic = periodic_, has_equations = has_equations_] {
        epoch_ = std::exchange(outer_epoch_, outer);
        periodic_ = periodic;
        has_equations_ = has_equations;
      });
  return trail_.size() - 1;
}

void Facts::close(size_t mark) {
  assert(mark < trail_.size() && "scopes end in the opposite order of their start");
  for (; trail_.size() > mark; trail_.pop_back()) trail_.back()();
}

}  // namespace symshape::core
