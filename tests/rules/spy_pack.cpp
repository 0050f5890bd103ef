#include "tests/rules/spy_pack.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <deque>

namespace symshape::rule_tests {
namespace {

struct RealRule {
  symshape_rule rule;
  const void* data;
  bool operator==(const RealRule&) const = default;
};

const symshape_pack* real_pack;
const symshape_host* real_host;
symshape_host spying_host;
std::deque<RealRule> real_rules;
std::vector<SpiedOp> spied_ops;

symshape_outcome run_spied(const symshape_host* /*host*/, symshape_op* op, const void* data) {
  const auto* real = static_cast<const RealRule*>(data);
  return real->rule(&spying_host, op, real->data);
}

symshape_outcome register_spied(const symshape_host* host, symshape_registry* registry) {
  real_host = host;
  spying_host = *host;
  spying_host.add_rule = [](symshape_registry* raw, const char* op, symshape_rule rule, const void* data,
                            uint32_t flags) {
    const RealRule real{rule, data};
    spied_ops.push_back({op, std::find(real_rules.begin(), real_rules.end(), real) != real_rules.end()});
    return real_host->add_rule(raw, op, run_spied, &real_rules.emplace_back(real), flags);
  };
  spying_host.get_attribute = [](symshape_op* op, const char* name, symshape_attribute* attribute) {
    trace().attributes.insert(name);
    return real_host->get_attribute(op, name, attribute);
  };
  spying_host.require = [](symshape_op* op, symshape_cond condition, const char* message) {
    trace().requirements.insert(message);
    return real_host->require(op, condition, message);
  };
  spying_host.infer_region = [](symshape_op* op, int64_t index, symshape_cond guard, int64_t count,
                                const symshape_value* arguments, uint32_t flags, symshape_region_result* result) {
    trace().infers_regions = true;
    return real_host->infer_region(op, index, guard, count, arguments, flags, result);
  };
  return real_pack->register_rules(&spying_host, registry);
}

}  // namespace

Trace& trace() {
  static Trace seen;
  return seen;
}

std::vector<SpiedOp> add_spied_pack(Engine& engine, const std::string& file) {
  static const symshape_pack spy{SYMSHAPE_ABI_VERSION, sizeof(symshape_pack), "spy", register_spied};
  void* library = dlopen(file.c_str(), RTLD_NOW);
  if (library == nullptr) throw std::runtime_error(dlerror());
  real_pack = static_cast<const symshape_pack*>(dlsym(library, "symshape_pack_descriptor"));
  engine.add_pack(spy);
  return std::exchange(spied_ops, {});
}

}  // namespace symshape::rule_tests
