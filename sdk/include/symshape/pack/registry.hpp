// Where a pack lists its rules, and the entry points that keep exceptions on this side of the ABI.
#pragma once

#include <exception>
#include <initializer_list>
#include <utility>

#include "symshape/pack/op.hpp"

namespace symshape {

using Rule = void (*)(Op&);

// What an op costs if its rule states nothing.
enum class DefaultCost : uint32_t { uncounted = 0, zero = SYMSHAPE_RULE_NO_PRODUCTS };

namespace detail {

inline symshape_outcome run_call(const Call& call, const void* rule) noexcept {
  const symshape_host* const host = call.host;
  symshape_op* const raw = call.op;
  // A rule that infers a region is still running when the rules inside it start.
  const Call outer = std::exchange(current_call, call);
  symshape_outcome outcome = SYMSHAPE_DONE;
  try {
    Op op;
    reinterpret_cast<Rule>(const_cast<void*>(rule))(op);
  } catch (const Stop& stop) {
    outcome = stop.outcome;
  } catch (const std::exception& error) {
    outcome = host->report_fault(raw, (std::string("the rule threw an exception: ") + error.what()).c_str());
  } catch (...) {
    outcome = host->report_fault(raw, "the rule threw an exception");
  }
  current_call = outer;
  return outcome;
}

inline symshape_outcome run_rule(const symshape_host* host, symshape_op* raw, const void* rule) noexcept {
  return run_call({host, raw, false}, rule);
}
inline symshape_outcome run_rejecting_rule(const symshape_host* host, symshape_op* raw, const void* rule) noexcept {
  return run_call({host, raw, true}, rule);
}

}  // namespace detail

class Registry {
 public:
  Registry(const symshape_host* host, symshape_registry* raw) : host_(host), raw_(raw) {}

  // Ops are named as `symshape ops` lists them: "pd_op.bmm", "custom_op.my_op", "com.example.MyOp".
  void add(const char* op, Rule rule) { add(op, rule, 0); }
  void add(std::initializer_list<const char*> ops, Rule rule) {
    for (const char* op : ops) add(op, rule);
  }
  // Takes an op over from another pack on purpose.
  void replace(const char* op, Rule rule) { add(op, rule, SYMSHAPE_RULE_REPLACES); }
  // For the rules added after this, an axis, item or input past the last means that the op cannot run. Otherwise it is
  // the rule's mistake.
  void reject_bad_indices() { run_ = detail::run_rejecting_rule; }
  // The same registry, for ops with this default.
  [[nodiscard]] Registry with(DefaultCost cost) const {
    Registry other = *this;
    other.default_cost_ = cost;
    return other;
  }

 private:
  void add(const char* op, Rule rule, uint32_t flags) {
    flags |= static_cast<uint32_t>(default_cost_);
    if (host_->add_rule(raw_, op, run_, reinterpret_cast<const void*>(rule), flags) != SYMSHAPE_DONE) {
      detail::stop(SYMSHAPE_FAILED);
    }
  }

  const symshape_host* host_;
  symshape_registry* raw_;
  symshape_rule run_ = detail::run_rule;
  DefaultCost default_cost_ = DefaultCost::uncounted;
};

namespace detail {

template <void (*add_rules)(Registry&)>
symshape_outcome register_rules(const symshape_host* host, symshape_registry* raw) noexcept {
  try {
    Registry registry(host, raw);
    add_rules(registry);
    return SYMSHAPE_DONE;
  } catch (const Stop& stop) {
    return stop.outcome;
  } catch (const std::exception& error) {
    return host->refuse_load(raw, error.what());
  } catch (...) {
    return host->refuse_load(raw, "it threw an exception");
  }
}

}  // namespace detail
}  // namespace symshape

// Defines the pack's descriptor. `add_rules` is a `void(symshape::Registry&)`.
#define SYMSHAPE_DEFINE_PACK(name, add_rules) SYMSHAPE_DEFINE_C_PACK(name, symshape::detail::register_rules<add_rules>)
