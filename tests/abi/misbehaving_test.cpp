// Each fault of a pack gives an error that names the pack and the cause, and leaves the engine as it was.
#include <stdexcept>

#include "symshape/arena.hpp"
#include "symshape/pack.hpp"
#include "tests/api/fixtures.hpp"

namespace symshape::misbehaving_test {
namespace {

using api_tests::refuses;
using Host = const symshape_host*;

void copy(Op& op) { op.set_output(0, op.input(0)); }
void add_good_rules(Registry& registry) { registry.add("sample.Copy", copy); }
constexpr symshape_pack kGoodPack{1, sizeof(symshape_pack), "good", detail::register_rules<add_good_rules>};

// x goes through the op twice.
Model model_of(const std::string& op) {
  using namespace onnx_writer;
  return Model::from_bytes(api_tests::sample_bytes(input("x", tensor_type({"N"})) +
                                                   api_tests::sample_node(op, {"x"}, "t") +
                                                   api_tests::sample_node(op, {"t"}, "y") + output("y")));
}

class MisbehavingPack : public ::testing::Test {
 protected:
  void SetUp() override { engine.add_pack(kGoodPack); }

  void expect_error(const std::function<void()>& call, const std::string& pack, const std::string& cause) {
    std::string before, after;
    engine.report_ops(append_to(before));
    const auto checked_call = [&] {
      try {
        call();
      } catch (const Error& error) {
        EXPECT_PRED2(api_tests::contains, error.what(), pack);
        throw;
      }
    };
    EXPECT_TRUE(refuses(checked_call, cause, SYMSHAPE_BAD_PACK)) << cause;
    engine.report_ops(append_to(after));
    EXPECT_EQ(after, before);
    EXPECT_STREQ(engine.infer(model_of("Copy")).output(0).type->text, "float32[N]");
  }

  Engine engine{0};
};

void add_overreaching_rules(Registry& registry) {
  registry.add("sample.ViewOfEight", [](Op& op) {
    op.set_view(0, 0);
    op.set_output(0, {8}, op.input(0).dtype());
  });
  registry.add("sample.Refund", [](Op& op) {
    copy(op);
    op.set_cost(-op.input(0).with_rank(1)[0]);
  });
}
constexpr symshape_pack kOverreachingPack{SYMSHAPE_ABI_VERSION, sizeof(symshape_pack), "overreaching",
                                          detail::register_rules<add_overreaching_rules>};

TEST_F(MisbehavingPack, ViewThatOutgrowsItsOperandIsLeftToTheRuntime) {
  engine.add_pack(kOverreachingPack);
  const ArenaPlan plan(engine.infer(model_of("ViewOfEight")));
  ArenaPlan::Scratch scratch(plan);
  for (const int64_t size : {7, 8}) {
    const symshape_input request{&size, 1, nullptr, 0};
    EXPECT_EQ(plan.run(&request, 1, scratch), size < 8 ? SYMSHAPE_VERDICT_UNDECIDED : SYMSHAPE_VERDICT_VALID);
    EXPECT_EQ(scratch.arena.offsets[0], size < 8 ? SYMSHAPE_OFFSET_RUNTIME : 0);
  }
}

TEST_F(MisbehavingPack, NegativeCostIsLeftOut) {
  engine.add_pack(kOverreachingPack);
  std::string text;
  engine.infer(model_of("Refund")).cost({}).report(append_to(text));
  EXPECT_PRED2(api_tests::contains, text, "macs     at least 0\n");
}

TEST_F(MisbehavingPack, FileThatCannotLoad) {
  const auto expect_refusal = [&](const std::string& path, const char* cause) {
    expect_error([&] { engine.load_packs(path); }, path.substr(path.rfind('/')), cause);
  };
  expect_refusal(NEEDS_ABSENT_LIBRARY, "libabsent_library.so: cannot open shared object file");
  expect_refusal(TEST_PACKS "/pack_missing_symbol.so", "undefined symbol: function_of_an_absent_library");
  expect_refusal(TEST_PACKS "/pack_no_descriptor.so", "does not export symshape_pack_descriptor");
  expect_refusal(TEST_PACKS "/pack_newer_abi.so", "ABI version 99, and this symshape has version 2");
  expect_refusal(TEST_PACKS "/pack_refuses.so", "its licence file is absent");
}

symshape_outcome no_answer(Host, symshape_op*, const void*) { return SYMSHAPE_LEFT_OPEN; }

void throw_while_adding(Registry&) { throw std::runtime_error("no table of ops"); }

struct BadRegistration {
  const char* cause;
  symshape_outcome (*finish)(Host, symshape_registry*);
};

const BadRegistration kBadRegistrations[] = {
    {"failed without saying why", [](Host, symshape_registry*) -> symshape_outcome { return SYMSHAPE_FAILED; }},
    {"no GPU", [](Host host, symshape_registry* registry) { return host->refuse_load(registry, "no GPU"); }},
    {"let an exception cross", [](Host, symshape_registry*) -> symshape_outcome { throw 1; }},
    {"no table of ops", detail::register_rules<throw_while_adding>},
    {"a null rule", [](Host host, symshape_registry* to) { return host->add_rule(to, "bad.B", nullptr, nullptr, 0); }},
    {"without an op's name", [](Host host, symshape_registry* to) { return host->add_rule(to, "", no_answer, {}, 0); }},
    {"unknown flags", [](Host host, symshape_registry* to) { return host->add_rule(to, "bad.B", no_answer, {}, 4); }},
    {"'bad.A' twice", [](Host host, symshape_registry* to) { return host->add_rule(to, "bad.A", no_answer, {}, 0); }},
    {"'sample.Copy' already has a rule in pack 'good'",
     [](Host host, symshape_registry* to) { return host->add_rule(to, "sample.Copy", no_answer, {}, 0); }},
};

TEST_F(MisbehavingPack, RegistrationThatFailsPartWay) {
  static const BadRegistration* current;
  const symshape_pack pack{1, sizeof pack, "bad", [](Host host, symshape_registry* registry) {
                             host->add_rule(registry, "bad.A", no_answer, nullptr, 0);
                             return current->finish(host, registry);
                           }};
  for (const BadRegistration& fault : kBadRegistrations) {
    current = &fault;
    expect_error([&] { engine.add_pack(pack); }, "pack 'bad'", fault.cause);
  }
}

TEST_F(MisbehavingPack, MalformedDescriptor) {
  const auto expect_refusal = [&](const symshape_pack& pack, const char* cause) {
    expect_error([&] { engine.add_pack(pack); }, "linked in", cause);
  };
  expect_refusal({0, sizeof(symshape_pack), "bad", kGoodPack.register_rules}, "ABI version 0");
  expect_refusal({1, 8, "bad", kGoodPack.register_rules}, "too short");
  expect_refusal({1, sizeof(symshape_pack), nullptr, kGoodPack.register_rules}, "has no name");
  expect_refusal({1, sizeof(symshape_pack), "bad", nullptr}, "has no register_rules");
}

// `x` is the op's operand.
struct BadRule {
  const char* cause;
  symshape_outcome (*run)(Host host, symshape_op* op, symshape_value& x);
};

symshape_value kept;

void throw_in_rule(Op&) { throw std::runtime_error("no such kernel"); }

const BadRule kBadRules[] = {
    {"let an exception cross", [](Host, symshape_op*, symshape_value&) -> symshape_outcome { throw 1; }},
    {"threw an exception: no such kernel",
     [](Host host, symshape_op* op, symshape_value&) {
       return detail::run_rule(host, op, reinterpret_cast<const void*>(throw_in_rule));
     }},
    {"failed without saying why",
     [](Host, symshape_op*, symshape_value&) { return symshape_outcome{SYMSHAPE_FAILED}; }},
    {"unknown outcome 7", [](Host, symshape_op*, symshape_value&) { return 7; }},
    {"left output 0 unset", [](Host, symshape_op*, symshape_value&) { return symshape_outcome{SYMSHAPE_DONE}; }},
    {"set output 1, which is out of range",
     [](Host host, symshape_op* op, symshape_value& x) { return host->set_output(op, 1, &x); }},
    {"set output -1, which is out of range",
     [](Host host, symshape_op* op, symshape_value& x) { return host->set_output(op, -1, &x); }},
    {"item 0, which is out of range",
     [](Host host, symshape_op* op, symshape_value& x) { return host->get_item(op, &x, 0, &x); }},
    {"null pointer", [](Host host, symshape_op* op, symshape_value&) { return host->set_output(op, 0, nullptr); }},
    {"unknown dtype 999",
     [](Host host, symshape_op* op, symshape_value& x) { return host->make_tensor(op, 999, 0, {}, 0, {}, &x); }},
    {"negative count",
     [](Host host, symshape_op* op, symshape_value& x) { return host->make_tensor(op, x.dtype, -2, {}, 0, {}, &x); }},
    {"a dimension as a condition",
     [](Host host, symshape_op* op, symshape_value& x) { return host->require(op, {x.dims[0].handle}, "true"); }},
    // From the op before.
    {"stale or foreign handle",
     [](Host host, symshape_op* op, symshape_value& x) {
       if (kept.handle == 0) kept = x;
       return host->set_output(op, 0, &kept);
     }},
    // From the inference before.
    {"stale or foreign handle",
     [](Host host, symshape_op* op, symshape_value&) { return host->set_output(op, 0, &kept); }},
    // Made up, and the failure that it causes is ignored.
    {"stale or foreign handle",
     [](Host host, symshape_op* op, symshape_value& x) {
       const symshape_dim dim{0, x.dims[0].handle + 1000};
       host->make_tensor(op, x.dtype, 1, &dim, 0, nullptr, &x);
       return symshape_outcome{SYMSHAPE_LEFT_OPEN};
     }},
};

TEST_F(MisbehavingPack, RuleThatBreaksTheTerms) {
  static const BadRule* current;
  static const symshape_rule rule = [](Host host, symshape_op* op, const void*) {
    symshape_value x{};
    host->get_input(op, 0, &x);
    return current->run(host, op, x);
  };
  static const symshape_pack pack{1, sizeof pack, "bad", [](Host host, symshape_registry* registry) {
                                    return host->add_rule(registry, "sample.Bad", rule, nullptr, 0);
                                  }};
  engine.add_pack(pack);
  kept = {};
  for (const BadRule& fault : kBadRules) {
    current = &fault;
    expect_error([&] { (void)engine.infer(model_of("Bad")); }, "pack 'bad'", fault.cause);
  }
}

// A pack with one C++ rule, for an op that has the attribute `factor` and an omitted second operand.
class MistakenRule : public ::testing::Test {
 protected:
  // Gives the warnings.
  static std::string infer(Rule rule, const char* registered = "sample.Fold", bool rejects_bad_indices = false) {
    current = {rule, registered, rejects_bad_indices};
    static constexpr symshape_pack kPack{SYMSHAPE_ABI_VERSION, sizeof(symshape_pack), "mine",
                                         detail::register_rules<add_rule>};
    std::string warnings;
    const symshape_logger log = [](void* to, int32_t, const char* text) { *static_cast<std::string*>(to) += text; };
    Engine engine(0, log, &warnings);
    engine.add_pack(kPack);
    using namespace onnx_writer;
    (void)engine.infer(Model::from_bytes(api_tests::sample_bytes(
        input("x", tensor_type({"N"})) + node("Fold", {"x", ""}, {"y"}, domain("sample") + int_attribute("factor", 4)) +
        output("y"))));
    return warnings;
  }
  static void expect_fault(Rule rule, const char* cause) {
    for (const char* text : {"pack 'mine'", cause}) {
      EXPECT_TRUE(refuses([&] { infer(rule); }, text, SYMSHAPE_BAD_PACK));
    }
  }
  static void expect_rejection(Rule rule, const char* cause, bool rejects_bad_indices = false) {
    EXPECT_TRUE(refuses([&] { infer(rule, "sample.Fold", rejects_bad_indices); }, cause, SYMSHAPE_CANNOT_RUN));
  }

 private:
  static void add_rule(Registry& registry) {
    if (current.rejects_bad_indices) registry.reject_bad_indices();
    registry.add(current.registered, current.rule);
  }

  static inline struct {
    Rule rule;
    const char* registered;
    bool rejects_bad_indices;
  } current;
};

void read_second_axis(Op& op) { (void)op.input(0).shape()[1]; }
void read_third_input(Op& op) { (void)op.input(2).shape(); }

TEST_F(MistakenRule, BadIndexIsThePacksFault) {
  expect_fault(read_second_axis, "index 1 is out of range for 1 entries");
  expect_fault(read_third_input, "input 2 is missing: the index is out of range for 2 inputs");
  expect_fault([](Op& op) { (void)op.input(-1).shape(); }, "out of range for 2 inputs");
}

TEST_F(MistakenRule, BadIndexRejectsTheOpIfThePackAsks) {
  expect_rejection(read_second_axis, "index 1 is out of range for 1 entries", true);
  expect_rejection(read_third_input, "input 2 is missing", true);
}

TEST_F(MistakenRule, MisspeltAttributeIsThePacksFault) {
  expect_fault([](Op& op) { (void)op.attr("factr").integer(); }, "'factr', which the op lacks; did you mean 'factor'?");
  expect_fault(
      [](Op& op) {
        const Attribute factor = op.attr("Facotr");
        (void)op.input(0);
        (void)factor.integer();
      },
      "did you mean 'factor'?");
  // As a rule in C would.
  expect_fault([](Op& op) { op.attr("factors").present() ? copy(op) : op.reject("it needs a factor"); }, "'factors'");
}

TEST_F(MistakenRule, WhatTheOpReallyLacksRejectsIt) {
  expect_rejection([](Op& op) { (void)op.attr("axis").integer(); }, "'axis' is missing, by the rule in pack 'mine'");
  expect_rejection([](Op& op) { (void)op.attr("factor").integer(), (void)op.attr("factor2").integer(); },
                   "'factor2' is missing");
  expect_rejection([](Op& op) { (void)op.input(1).shape(); }, "input 1 is missing");
  expect_rejection([](Op& op) { (void)op.attr("factr").integer(1), (void)op.input(0).with_rank(2); }, "rank 2");
}

TEST_F(MistakenRule, MisspeltAttributeWithADefaultIsAWarning) {
  EXPECT_PRED2(api_tests::contains, infer([](Op& op) { (void)op.attr("factr").integer(1), copy(op); }),
               "the rule for 'sample.Fold' asked for attribute 'factr', which the op lacks; did you mean 'factor'?");
  const Rule either_spelling = [](Op& op) { (void)op.attr("factors"), (void)op.attr("factor"), copy(op); };
  EXPECT_EQ(infer(either_spelling), "");
}

TEST_F(MistakenRule, NameThatNearlyMatchesIsPointedOut) {
  for (const std::string name :
       {"sample.fold", "sample.Flod", "sample.Folds", "smaple.Fold", "Fold", "custom_op.fold"}) {
    EXPECT_PRED2(api_tests::contains, infer(copy, name.c_str()), "though pack 'mine' has one for '" + name + "'");
  }
  const std::string unrelated = infer(copy, "sample.Unfold");
  EXPECT_PRED2(api_tests::contains, unrelated, "no rule for 'sample.Fold'");
  EXPECT_FALSE(api_tests::contains(unrelated, "pack 'mine'"));
}

}  // namespace
}  // namespace symshape::misbehaving_test
