#include "python_pack.hpp"

#include <utility>

#include "binding.hpp"
#include "symshape/pack.hpp"

namespace symshape::python {
namespace {

struct RunningRule {
  nb::handle function;
  std::optional<symshape_outcome> stopped_with{};
};

thread_local RunningRule* running_rule = nullptr;

// The function gives None, or the words for its fault with the exception behind it.
void call_running_rule(Op& op) {
  const auto fail = [](const char* fault) { detail::call_host(&symshape_host::report_fault, fault); };
  LibraryCall* call = LibraryCall::innermost();
  if (call == nullptr) return fail("Python cannot run now");
  const LibraryCall::Gil held(*call, true);
  try {
    const nb::object argument = nb::cast(op, nb::rv_policy::copy);
    const nb::object fault = nb::steal(parked_at_exit(
        [&] { return PyObject_CallFunctionObjArgs(running_rule->function.ptr(), argument.ptr(), nullptr); }));
    if (!fault.is_valid()) throw nb::python_error();
    if (running_rule->stopped_with) detail::stop(*running_rule->stopped_with);
    if (fault.is_none()) return;
    call->rule_error = fault[1];
    fail(nb::cast<nb::bytes>(fault[0]).c_str());
  } catch (const nb::python_error&) {
    call->interruption = std::current_exception();
    fail("it was interrupted");
  }
}

symshape_outcome run_python_rule(const symshape_host* host, symshape_op* op, const void* function) {
  RunningRule rule{static_cast<PyObject*>(const_cast<void*>(function))};
  RunningRule* const outer = std::exchange(running_rule, &rule);
  const symshape_outcome outcome = detail::run_rule(host, op, reinterpret_cast<const void*>(call_running_rule));
  running_rule = outer;
  return outcome;
}

// It borrows its functions. Their owner is in Python, where the collector can see a cycle through them.
class PythonPack {
 public:
  // An op's name, its function, and whether it replaces another pack's rule.
  using Entries = std::vector<std::tuple<nb::bytes, nb::handle, bool>>;

  PythonPack(const nb::bytes& name, Entries entries) : name_(name), entries_(std::move(entries)) {
    for (const auto& entry : entries_) c_string(std::get<0>(entry));
    descriptor_ = {SYMSHAPE_ABI_VERSION, sizeof(symshape_pack), c_string(name_), register_rules};
  }

  void add_to(Engine& engine) const {
    being_added_ = this;
    engine.add_pack(descriptor_);
  }

 private:
  static symshape_outcome register_rules(const symshape_host* host, symshape_registry* registry) {
    for (const auto& [op, function, replaces] : being_added_->entries_) {
      const uint32_t flags = replaces ? SYMSHAPE_RULE_REPLACES : 0;
      if (host->add_rule(registry, op.c_str(), run_python_rule, function.ptr(), flags) != SYMSHAPE_DONE) {
        return SYMSHAPE_FAILED;
      }
    }
    return SYMSHAPE_DONE;
  }

  // The ABI gives register_rules nothing to tell its pack by.
  static inline thread_local const PythonPack* being_added_ = nullptr;

  nb::bytes name_;
  Entries entries_;
  symshape_pack descriptor_{};
};

void raise_stop(const std::exception_ptr& thrown, void* stop_type) {
  try {
    std::rethrow_exception(thrown);
  } catch (const detail::Stop& stop) {
    running_rule->stopped_with = stop.outcome;
    PyErr_SetNone(static_cast<PyObject*>(stop_type));
  }
}

}  // namespace

InRunningRule::InRunningRule() {
  if (running_rule == nullptr) throw nb::value_error("no rule is running on this thread");
  if (running_rule->stopped_with) detail::stop(*running_rule->stopped_with);
}

void add_pack(Engine& engine, nb::handle pack) {
  if (nb::isinstance<nb::bytes>(pack)) return engine.load_packs(c_string(nb::borrow<nb::bytes>(pack)));
  nb::cast<const PythonPack&>(pack).add_to(engine);
}

void define_python_pack(nb::module_& module) {
  nb::object stop_type = nb::module_::import_("symshape._errors").attr("RuleStopped");
  nb::register_exception_translator(raise_stop, stop_type.release().ptr());
  nb::class_<PythonPack>(module, "PythonPack").def(nb::init<const nb::bytes&, PythonPack::Entries>());
}

}  // namespace symshape::python
