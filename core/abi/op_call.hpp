// One call of a rule: the handles that it may use, and what it has done so far.
#pragma once

#include <algorithm>
#include <exception>
#include <utility>
#include <vector>

#include "core/abi/attribute_reads.hpp"
#include "core/abi/rule_table.hpp"
#include "core/infer/walk.hpp"

// A handle is the call's tag above an expression's or a value's id.
struct symshape_op {
 public:
  using Expr = symshape::core::Expr;
  using Value = symshape::core::Value;

  symshape_op(symshape::core::Walk& walk, const symshape::core::RuleEntry& rule, symshape::core::Site& site,
              std::span<const Value*> results, symshape::core::Passes& passes)
      : walk_(walk),
        rule_(rule),
        site_(site),
        results_(results),
        tag_(uint64_t{walk.next_call_tag()} << 32U),
        passes_(passes) {}

  // SYMSHAPE_DONE or SYMSHAPE_LEFT_OPEN. Throws whatever made the op fail.
  symshape_outcome run();

  // Runs the body of a host function, unless the op has failed, and keeps what it throws for run().
  template <class Body>
  symshape_outcome guarded(Body body) noexcept {
    if (failure_) return SYMSHAPE_FAILED;
    ++calls_;
    try {
      body();
      return SYMSHAPE_DONE;
    } catch (...) {
      failure_ = std::current_exception();
      return SYMSHAPE_FAILED;
    }
  }
  // The rule broke the ABI's terms.
  [[noreturn]] void misuse(const std::string& fault) const;
  // The rule says that the op cannot run. That is the rule's own fault where it has misspelt an attribute.
  [[noreturn]] void reject(std::string_view message);
  void note_attribute(std::string_view name, bool is_found) {
    if (!rule_.pack->is_built_in) attribute_reads_.note(name, is_found, calls_);
  }
  // The built-in rules' views are known to fit.
  void note_view(int64_t output, int64_t input) {
    if (!rule_.pack->is_built_in) views_.emplace_back(output, input);
  }
  // The results may be anything where `test` fails. `what` is safe to print.
  void doubt_unless(symshape::core::Cond test, std::string_view what);
  template <class T>
  T& given(T* pointer) const {
    if (pointer == nullptr) misuse("passed a null pointer");
    return *pointer;
  }
  template <class T>
  std::span<const T> given(const T* first, int64_t count) const {
    if (count < 0) misuse("passed a negative count");
    return {count == 0 ? first : &given(first), static_cast<size_t>(count)};
  }

  // A rule's array as one of the host's, which lasts until the rule returns.
  template <class To, class From, class Convert>
  std::span<const To> converted(const From* first, int64_t count, Convert convert) {
    const std::span<const From> raw = given(first, count);
    const std::span<To> items = walk_.scratch().allocate<To>(raw.size());
    std::transform(raw.begin(), raw.end(), items.begin(), convert);
    return items;
  }

  [[nodiscard]] const symshape::core::RuleAlias* alias() const { return rule_.alias; }
  symshape::core::Walk& walk() { return walk_; }
  symshape::core::ShapeContext& context() { return walk_.context(); }
  symshape::core::Algebra& algebra() { return context().algebra(); }
  symshape::core::Site& site() { return site_; }
  const symshape::core::Node& node() { return context().graph().nodes[site_.node]; }
  [[nodiscard]] std::span<const Value*> results() const { return results_; }
  symshape::core::Passes& passes() { return passes_; }
  // Where the rule has no doubt, and so where what it goes on to require counts.
  symshape::core::Cond& trusted() { return trusted_; }

  // kNoValue for one that is omitted, or for an input past the last.
  symshape::core::ValueId input_id(int64_t index);
  symshape::core::ValueId output_id(int64_t index);
  void set_output(int64_t index, const Value* value,
                  symshape::core::DerivationId derivation = symshape::core::kNoDerivation);

  Expr from(symshape_dim dim) {
    if (dim.handle == 0) return algebra().constant(dim.constant);
    const Expr e{id_in(dim.handle, algebra().count())};
    if (is_condition(algebra().kind(e))) misuse("passed a condition as a dimension");
    if (is_real(algebra().kind(e))) misuse("passed a float as a dimension");
    return e;
  }
  Expr from(symshape_cond condition) {
    if (condition.handle <= 1) return {static_cast<uint32_t>(condition.handle)};
    const Expr e{id_in(condition.handle, algebra().count())};
    if (!is_condition(algebra().kind(e))) misuse("passed a dimension as a condition");
    return e;
  }
  const Value* value_of(uint64_t handle) {
    const symshape::core::ValueTable& table = context().analysis().value_table;
    return table[id_in(handle, table.count())];
  }
  const Value* from(const symshape_value* value) { return value_of(given(value).handle); }
  symshape::core::DerivationId derivation_of(uint64_t handle) {
    return handle == 0 ? symshape::core::kNoDerivation : id_in(handle, context().analysis().derivations.size());
  }
  [[nodiscard]] uint64_t to_handle(symshape::core::DerivationId id) const { return id == 0 ? 0 : tag_ | id; }
  symshape_dim to_dim(Expr e) {
    if (algebra().kind(e) == symshape::core::Kind::constant) return {algebra().value(e), 0};
    return {0, tag_ | e.id};
  }
  [[nodiscard]] symshape_cond to_cond(Expr condition) const {
    return {condition.id <= 1 ? condition.id : tag_ | condition.id};
  }
  symshape_value to_value(const Value& value);
  // In float_functions.cpp. A pack is given only the kinds of element that its version has.
  symshape::core::Element from(const symshape_element& element, symshape_dtype dtype = SYMSHAPE_FLOAT32);
  symshape_element to_element(const symshape::core::Element& element);

 private:
  void warn_of_misspellings();
  void doubt_views_that_outgrow();
  [[nodiscard]] uint32_t id_in(uint64_t handle, size_t count) const {
    if ((handle ^ tag_) >= count) misuse("passed a stale or foreign handle; one lasts only until its rule returns");
    return static_cast<uint32_t>(handle);
  }

  symshape::core::Walk& walk_;
  const symshape::core::RuleEntry& rule_;
  symshape::core::Site& site_;
  std::span<const Value*> results_;
  uint64_t tag_;
  symshape::core::Passes& passes_;
  symshape::core::Cond trusted_ = symshape::core::kTrue;
  std::exception_ptr failure_;
  size_t calls_ = 0;
  symshape::core::AttributeReads attribute_reads_;  // of a user's rule only
  std::vector<std::pair<int64_t, int64_t>> views_;  // likewise: each output that is a view, and its input
};

namespace symshape::core {

template <class Body>
symshape_outcome with_op(symshape_op* op, Body body) {
  return op == nullptr ? SYMSHAPE_FAILED : op->guarded(body);
}

}  // namespace symshape::core
