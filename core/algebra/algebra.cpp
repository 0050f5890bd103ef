// Interning, and the polynomial part of the normal form.
#include "core/algebra/algebra.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "core/algebra/exact.hpp"
#include "core/base/limits.hpp"

namespace symshape::core {
namespace {

// Where all its operands are defined.
bool can_be_undefined(const Algebra& algebra, Kind kind, int64_t value, std::span<const Expr> operands) {
  const auto is = [&](RealOp op) { return value == static_cast<int64_t>(op); };
  switch (kind) {
    case Kind::broadcast: return true;
    case Kind::floor_div: return !algebra.as_constant(operands[1]);
    case Kind::real:
      return is(RealOp::sqrt) || is(RealOp::to_float16) ||
             (is(RealOp::divide) && algebra.as_real_constant(operands[1]).value_or(0) == 0);
    case Kind::constant:
    case Kind::symbol:
    case Kind::sum:
    case Kind::product:
    case Kind::min:
    case Kind::max:
    case Kind::select:
    case Kind::rounded:
    case Kind::real_constant:
    case SYMSHAPE_CONDITION_KINDS: return false;
  }
  unreachable_kind();
}

}  // namespace

Algebra::Algebra() : arenas_{std::make_shared<Arena>()} {
  intern(Kind::truth, 0, {});
  intern(Kind::truth, 1, {});
  for (int64_t number = kFirstPreset; number <= kLastPreset; ++number) intern(Kind::constant, number, {});
}

Algebra::Algebra(const Algebra& other) : nodes_(other.nodes_), table_(other.table_), arenas_(other.arenas_) {
  arenas_.push_back(std::make_shared<Arena>());
}

Expr Algebra::intern(Kind kind, int64_t value, std::span<const Expr> operands, std::span<const int64_t> coefficients) {
  uint64_t hash = mix_hash(static_cast<uint64_t>(kind) << 56U, value);
  for (const Expr operand : operands) hash = mix_hash(hash, operand.id);
  for (const int64_t coefficient : coefficients) hash = mix_hash(hash, coefficient);
  const auto matches = [&](uint32_t id) {
    const Node& node = nodes_[id];
    return node.kind == kind && node.value == value && node.count == operands.size() &&
           std::equal(operands.begin(), operands.end(), node.operands) &&
           std::equal(coefficients.begin(), coefficients.end(), node.coefficients);
  };
  const auto add = [&] {
    Node node{value, nullptr, nullptr, static_cast<uint32_t>(operands.size()), 1, kNoSymbol, kind, false, false};
    if (!operands.empty()) node.operands = arenas_.back()->copy(operands).data();
    if (!coefficients.empty()) node.coefficients = arenas_.back()->copy(coefficients).data();
    uint64_t size = 1;
    for (const Expr operand : operands) {
      const Node& inner = nodes_[operand.id];
      size += inner.written_size;
      node.open |= inner.open;
      node.partial |= inner.partial;
      if (inner.sole_symbol == kNoSymbol || inner.sole_symbol == node.sole_symbol) continue;
      node.sole_symbol = node.sole_symbol == kNoSymbol ? inner.sole_symbol : kManySymbols;
    }
    node.written_size = static_cast<uint32_t>(std::min<uint64_t>(size, UINT32_MAX));
    node.partial |= can_be_undefined(*this, kind, value, operands);
    nodes_.push_back(node);
    return static_cast<uint32_t>(nodes_.size() - 1);
  };
  return {table_.find_or_add(hash, matches, add)};
}

Expr Algebra::symbol(SymbolId id, bool open) {
  const Expr e = intern(Kind::symbol, id, {});
  Node& node = nodes_[e.id];
  if (node.sole_symbol == kNoSymbol) {
    node.sole_symbol = id;
    node.open = open;
  }
  return e;
}

Linear Algebra::linear(Expr e) const {
  Linear result;
  const Node& node = nodes_[e.id];
  if (node.kind != Kind::constant && node.kind != Kind::sum) {
    result.terms.push_back({e, 1});
    return result;
  }
  result.constant = node.value;
  for (uint32_t i = 0; i < node.count; ++i) result.terms.push_back({node.operands[i], node.coefficients[i]});
  return result;
}

std::vector<SymbolId> Algebra::symbols_in(Expr e) const {
  std::vector<SymbolId> found;
  std::vector<Expr> pending{e};
  std::unordered_set<uint32_t> seen;
  while (!pending.empty()) {
    const Expr next = pending.back();
    pending.pop_back();
    const SymbolId sole = sole_symbol(next);
    if (sole != kManySymbols) {
      if (sole != kNoSymbol) found.push_back(sole);
    } else if (seen.insert(next.id).second) {
      pending.insert(pending.end(), operands(next).begin(), operands(next).end());
    }
  }
  std::sort(found.begin(), found.end());
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

Expr Algebra::from_sorted(int64_t offset, std::span<const Term> terms) {
  if (terms.empty()) return constant(offset);
  if (terms.size() == 1 && offset == 0 && terms[0].coefficient == 1) return terms[0].monomial;
  spare_monomials_.clear();
  spare_coefficients_.clear();
  for (const Term& term : terms) {
    if (term.coefficient == INT64_MIN) throw Unrepresentable();  // so that every term can be negated
    spare_monomials_.push_back(term.monomial);
    spare_coefficients_.push_back(term.coefficient);
  }
  return intern(Kind::sum, offset, spare_monomials_, spare_coefficients_);
}

Expr Algebra::sum(int64_t constant, std::span<const Term> terms) {
  std::vector<Term>& flat = spare_terms_;
  flat.clear();
  for (const auto& [e, factor] : terms) {
    const Node& node = nodes_[e.id];
    if (node.kind != Kind::constant && node.kind != Kind::sum) {
      flat.push_back({e, factor});
      continue;
    }
    constant = exact_sum(constant, exact_product(node.value, factor));
    for (uint32_t i = 0; i < node.count; ++i) {
      flat.push_back({node.operands[i], exact_product(node.coefficients[i], factor)});
    }
  }
  // A long sum mostly grows by a newer term, and so is in order already.
  const auto is_before = [](const Term& a, const Term& b) { return a.monomial < b.monomial; };
  if (!std::is_sorted(flat.begin(), flat.end(), is_before)) std::sort(flat.begin(), flat.end(), is_before);
  size_t kept = 0;
  for (const Term term : flat) {
    if (kept > 0 && flat[kept - 1].monomial == term.monomial) {
      flat[kept - 1].coefficient = exact_sum(flat[kept - 1].coefficient, term.coefficient);
    } else {
      flat[kept++] = term;
    }
  }
  flat.resize(kept);
  std::erase_if(flat, [](const Term& term) { return term.coefficient == 0; });
  return from_sorted(constant, flat);
}

Expr Algebra::add(Expr a, Expr b) { return sum(0, {{Term{a, 1}, Term{b, 1}}}); }
Expr Algebra::add(Expr a, int64_t b) { return b == 0 ? a : sum(b, {{Term{a, 1}}}); }
Expr Algebra::subtract(Expr a, Expr b) { return sum(0, {{Term{a, 1}, Term{b, -1}}}); }
Expr Algebra::multiply(Expr a, int64_t b) { return b == 1 ? a : sum(0, {{Term{a, b}}}); }

Expr Algebra::multiply_monomials(Expr a, Expr b) {
  const std::span<const Expr> left = kind(a) == Kind::product ? operands(a) : std::span(&a, 1);
  const std::span<const Expr> right = kind(b) == Kind::product ? operands(b) : std::span(&b, 1);
  if (left.size() + right.size() > kMaxDegree) throw Unrepresentable();
  spare_monomials_.resize(left.size() + right.size());
  std::merge(left.begin(), left.end(), right.begin(), right.end(), spare_monomials_.begin());
  return intern(Kind::product, 0, spare_monomials_);
}

Expr Algebra::multiply(Expr a, Expr b) {
  if (kind(a) == Kind::constant) return multiply(b, value(a));
  if (kind(b) == Kind::constant) return multiply(a, value(b));
  if (kind(a) != Kind::sum && kind(b) != Kind::sum) return multiply_monomials(a, b);
  const Linear left = linear(a);
  const Linear right = linear(b);
  if (left.terms.size() * right.terms.size() > kMaxTerms) throw Unrepresentable();
  std::vector<Term> terms{{b, left.constant}};
  for (const Term& x : left.terms) {
    terms.push_back({x.monomial, exact_product(x.coefficient, right.constant)});
    for (const Term& y : right.terms) {
      terms.push_back({multiply_monomials(x.monomial, y.monomial), exact_product(x.coefficient, y.coefficient)});
    }
  }
  return sum(0, terms);
}

Expr Algebra::rebuild(Expr e, std::span<const Expr> new_operands) {
  if (std::equal(new_operands.begin(), new_operands.end(), operands(e).begin())) return e;
  return rebuild(*this, e, new_operands);
}

Expr Algebra::rebuild(const Algebra& source, Expr e, std::span<const Expr> new_operands) {
  switch (source.kind(e)) {
    case Kind::sum: {
      SmallVector<Term> terms;
      for (size_t i = 0; i < new_operands.size(); ++i) terms.push_back({new_operands[i], source.coefficients(e)[i]});
      return sum(source.value(e), span_of(terms));
    }
    case Kind::product: {
      Expr result = new_operands[0];
      for (const Expr factor : new_operands.subspan(1)) result = multiply(result, factor);
      return result;
    }
    case Kind::floor_div: return floor_div(new_operands[0], new_operands[1]);
    case Kind::min:
    case Kind::max: return extremum(source.kind(e), new_operands);
    case Kind::broadcast: return broadcast(new_operands);
    case Kind::select: return select(new_operands[0], new_operands[1], new_operands[2]);
    case Kind::rounded: return rounded(source.real_op(e), new_operands[0]);
    case Kind::real:
      if (new_operands.size() == 1) return real(source.real_op(e), new_operands[0]);
      if (new_operands.size() == 2) return real(source.real_op(e), new_operands[0], new_operands[1]);
      return real_select(new_operands[0], new_operands[1], new_operands[2]);
    case Kind::is_zero: return is_zero(new_operands[0]);
    case Kind::is_nonzero: return negate(is_zero(new_operands[0]));
    case Kind::is_nonnegative: return is_nonnegative(new_operands[0]);
    case Kind::all:
    case Kind::any: return junction(source.kind(e), new_operands);
    case Kind::broadcastable: return broadcastable(new_operands);
    case Kind::not_broadcastable: return negate(broadcastable(new_operands));
    case Kind::constant: return constant(source.value(e));
    case Kind::real_constant: return intern(Kind::real_constant, source.value(e), {});
    case Kind::symbol: return symbol(source.sole_symbol(e), source.is_open(e));
    case Kind::truth: return e;
  }
  unreachable_kind();
}

Expr Algebra::substitute(Expr e, Expr from, Expr to) {
  std::unordered_map<uint32_t, Expr> done;
  const auto visit = [&](const auto& self, Expr at) -> Expr {
    if (at == from) return to;
    if (at < from || operands(at).empty()) return at;
    if (const auto found = done.find(at.id); found != done.end()) return found->second;
    SmallVector<Expr> replaced;
    for (const Expr operand : operands(at)) replaced.push_back(self(self, operand));
    return done[at.id] = rebuild(at, span_of(replaced));
  };
  return visit(visit, e);
}

}  // namespace symshape::core
