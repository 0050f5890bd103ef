#include "symshape/arena.hpp"

#include <map>
#include <memory>
#include <random>
#include <tuple>

#include "tests/api/fixtures.hpp"

namespace symshape::api_tests::arenas {
namespace {

using onnx_writer::Bytes, onnx_writer::Names, onnx_writer::Numbers;
using onnx_writer::input, onnx_writer::node, onnx_writer::output, onnx_writer::tensor_type;

Analysis of_file(const std::string& bytes, const Options& options = {}) {
  static const Engine engine(SYMSHAPE_PACKS_BUILT_IN);
  return engine.infer(Model::from_bytes(bytes), options);
}
Analysis of_graph(const Bytes& graph, const Options& options = {}) {
  return of_file(onnx_writer::model(graph), options);
}

// A plan for all of a model's named values.
class Planned {
 public:
  explicit Planned(const Analysis& analysis, size_t alignment = 64)
      : graph_(analysis), plan_(analysis, names(), alignment), scratch_(plan_) {}

  symshape_verdict run(const std::vector<Numbers>& shapes) {
    std::vector<symshape_input> inputs;
    for (const Numbers& shape : shapes) inputs.push_back(request_of(shape));
    return plan_.run(inputs.data(), inputs.size(), scratch_);
  }
  const symshape_arena& at(const std::vector<Numbers>& shapes) {
    EXPECT_NE(run(shapes), SYMSHAPE_VERDICT_INVALID);
    return arena();
  }

  [[nodiscard]] const symshape_graph_info& graph() const { return graph_.info(); }
  [[nodiscard]] const symshape_arena& arena() const { return scratch_.arena; }
  [[nodiscard]] int64_t index(const std::string& name) const { return places_.at(name).first; }
  [[nodiscard]] const symshape_graph_value_info& value(const std::string& name) const {
    return *graph().values[index(name)];
  }
  [[nodiscard]] int64_t offset(const std::string& name) const { return arena().offsets[index(name)]; }
  [[nodiscard]] int64_t bytes(const std::string& name) const { return scratch_.buffers[places_.at(name).second].bytes; }

 private:
  Names names() {
    Names all;
    for (size_t i = 0; i < graph().value_count; ++i) {
      if (*graph().values[i]->name == '\0') continue;
      places_[graph().values[i]->name] = {i, all.size()};
      all.emplace_back(graph().values[i]->name);
    }
    return all;
  }

  Graph graph_;
  std::map<std::string, std::pair<int64_t, size_t>> places_;  // in the graph, and among the buffers
  ArenaPlan plan_;
  ArenaPlan::Scratch scratch_;
};

Bytes rows_of_16() { return input("x", tensor_type({"N", "16"})); }

TEST(Graph, ListsOpsAndLives) {
  const Planned planned(of_graph(rows_of_16() + onnx_writer::initializer(onnx_writer::int64_vector("flat", {-1})) +
                                 node("Relu", {"x"}, {"a"}) + node("Reshape", {"a", "flat"}, {"view"}) +
                                 node("Neg", {"flat"}, {"folded"}) + node("Dropout", {"view", ""}, {"y", "mask"}) +
                                 node("Abs", {"y"}, {"last"}) + output("y")));
  ASSERT_EQ(planned.graph().op_count, 5);
  const symshape_graph_op_info& dropout = *planned.graph().ops[3];
  EXPECT_STREQ(dropout.type, "ai.onnx.Dropout");
  EXPECT_STREQ(dropout.label, "Dropout #3");
  EXPECT_EQ(dropout.operands[0], planned.index("view"));
  EXPECT_EQ(Numbers(dropout.results, dropout.results + dropout.result_count),
            (Numbers{planned.index("y"), planned.index("mask")}));
  const auto life = [&](const char* name) {
    const symshape_graph_value_info& value = planned.value(name);
    return Numbers{value.role, value.is_unused, value.is_output, value.producer, value.dies, value.view_of};
  };
  EXPECT_EQ(life("x"), (Numbers{SYMSHAPE_ROLE_INPUT, 0, 0, -1, 0, -1}));
  EXPECT_EQ(life("flat"), (Numbers{SYMSHAPE_ROLE_WEIGHT, 0, 0, -1, 2, -1}));
  EXPECT_EQ(life("folded"), (Numbers{SYMSHAPE_ROLE_WEIGHT, 1, 0, 2, 2, -1}));
  EXPECT_EQ(life("a"), (Numbers{SYMSHAPE_ROLE_COMPUTED, 0, 0, 0, 3, -1}));
  EXPECT_EQ(life("view"), (Numbers{SYMSHAPE_ROLE_VIEW, 0, 0, 1, 3, planned.index("a")}));
  EXPECT_EQ(life("mask"), (Numbers{SYMSHAPE_ROLE_COMPUTED, 1, 0, 3, 3, -1}));
  EXPECT_EQ(life("y"), (Numbers{SYMSHAPE_ROLE_COMPUTED, 0, 1, 3, 5, -1}));
}

TEST(Arena, ReusesBytesAndSharesAViews) {
  const Bytes graph = rows_of_16() + node("Relu", {"x"}, {"a"}) + node("Flatten", {"a"}, {"view"}) +
                      node("Relu", {"view"}, {"y"}) + output("y");
  Planned planned(of_graph(graph));
  EXPECT_EQ(planned.at({{10, 16}}).bytes, 2 * 640);
  EXPECT_EQ(planned.arena().live_bytes, 2 * 640);
  EXPECT_TRUE(planned.arena().is_complete);
  EXPECT_EQ(planned.offset("view"), planned.offset("a"));
  EXPECT_EQ(planned.offset("y"), planned.offset("x"));
  EXPECT_EQ(planned.at({{0, 16}}).bytes, 0);
  EXPECT_EQ(Planned(of_graph(graph), 1024).at({{10, 16}}).bytes, 2 * 1024);

  std::string report;
  of_graph(graph, {{"dim", "N=1..10"}}).report_ranges(append_to(report), {{"format", "json"}});
  EXPECT_TRUE(contains(report, R"("peak_bytes": 1280)")) << report;
}

TEST(Arena, TakesBoundsAndMarksWhatHasNone) {
  Planned planned(of_graph(rows_of_16() + node("NonZero", {"x"}, {"found"}) + node("ArgMax", {"x"}, {"best"}) +
                           node("Squeeze", {"best"}, {"dims"}) + node("ConstantOfShape", {"dims"}, {"any"}) +
                           node("Identity", {"any"}, {"y"}) + output("y") + output("found")));
  EXPECT_FALSE(planned.at({{3, 16}}).is_complete);
  EXPECT_EQ(planned.arena().sizes[planned.index("found")], 2 * 3 * 16 * 8);
  EXPECT_EQ(planned.offset("any"), SYMSHAPE_OFFSET_RUNTIME);
  EXPECT_EQ(planned.offset("y"), SYMSHAPE_OFFSET_RUNTIME);
}

TEST(Arena, LetsBranchesShareSpace) {
  const auto branch = [](const std::string& name) {
    return node("Relu", {"x"}, {name + "1"}) + node("Relu", {name + "1"}, {name + "2"}) + output(name + "2");
  };
  Planned planned(of_graph(rows_of_16() + input("c", tensor_type({}, SYMSHAPE_BOOL)) +
                           node("If", {"c"}, {"y"}, onnx_writer::branches(branch("t"), branch("e"))) + output("y")));
  EXPECT_EQ(planned.at({{100, 16}, {}}).bytes, 3 * 6400 + 64);
  ASSERT_EQ(planned.graph().op_count, 5);
  EXPECT_EQ(planned.graph().ops[0]->parent, 4);
  const symshape_region_info& second = *planned.graph().ops[4]->regions[1];
  EXPECT_EQ(second.first_op, 2);
  EXPECT_EQ(second.op_count, 2);
  EXPECT_EQ(second.yields[0], planned.graph().ops[3]->results[0]);
}

TEST(Arena, PlacesABranchThatOnlyAnEmptyInputTakes) {
  const Bytes graph =
      rows_of_16() + input("spare", tensor_type({"1", "16"})) + node("Size", {"x"}, {"count"}) +
      node("Sub", {"count", "count"}, {"zero"}) + node("Equal", {"count", "zero"}, {"is_empty"}) +
      node("If", {"is_empty"}, {"y"},
           onnx_writer::branches(node("Relu", {"spare"}, {"t1"}) + node("Relu", {"t1"}, {"t2"}) + output("t2"),
                                 node("Relu", {"x"}, {"e"}) + output("e"))) +
      output("y");
  Planned planned(of_graph(graph));
  EXPECT_TRUE(planned.at({{0, 16}, {1, 16}}).is_complete);
  for (const char* name : {"t1", "t2"}) {
    EXPECT_GE(planned.offset(name), 0);
    EXPECT_EQ(planned.arena().sizes[planned.index(name)], 64);
  }
  EXPECT_NE(planned.offset("t1"), planned.offset("t2"));
  EXPECT_TRUE(planned.at({{5, 16}, {1, 16}}).is_complete);
  EXPECT_EQ(planned.arena().sizes[planned.index("t1")], 0);

  EXPECT_GE(Layout(of_graph(graph, {{"assume", "N <= 8"}})).arena().offsets[planned.index("t1")], 0);
  Planned never_empty(of_graph(graph, {{"dim", "N=1..8"}}));
  EXPECT_TRUE(never_empty.at({{5, 16}, {1, 16}}).is_complete);
  EXPECT_EQ(never_empty.offset("t1"), SYMSHAPE_OFFSET_NONE);
}

TEST(Arena, RefusesWhatOverflows) {
  Planned planned(of_graph(input("x", tensor_type({"N"})) + node("Relu", {"x"}, {"a"}) +
                           node("Add", {"a", "x"}, {"y"}) + output("y")));
  EXPECT_EQ(planned.at({{int64_t{1} << 50}}).bytes, 3 * (int64_t{4} << 50));
  EXPECT_TRUE(refuses([&] { planned.run({{int64_t{1} << 60}}); }, "64 bits"));
  EXPECT_EQ(planned.arena().bytes, 3 * (int64_t{4} << 50));
}

TEST(Arena, NamesEachMisuse) {
  const Analysis analysis = of_graph(rows_of_16() + node("Relu", {"x"}, {"y"}) + output("y"));
  for (const size_t alignment : {size_t{0}, size_t{48}, size_t{1} << 31}) {
    EXPECT_TRUE(refuses([&] { const ArenaPlan plan(analysis, alignment); }, "power of two"));
  }
  EXPECT_TRUE(refuses([&] { const Layout layout(analysis); }, "nothing limits N"));
  symshape_arena arena{};
  symshape_verdict verdict = 0;
  EXPECT_EQ(symshape_plan_run_arena(Plan(analysis).raw(), nullptr, 0, nullptr, 0, nullptr, 0, &arena, &verdict),
            SYMSHAPE_BAD_ARGUMENT);
  EXPECT_TRUE(contains(symshape_last_error(), "symshape_plan_create_arena"));
}

TEST(Layout, CoversOnlyTheSizesThatWork) {
  const Analysis analysis = of_graph(input("x", tensor_type({"A", "B"})) + node("Relu", {"x"}, {"y"}) + output("y"),
                                     {{"assume", "A + B <= 64"}});
  EXPECT_EQ(Layout(analysis).arena().bytes, 2 * 32 * 32 * 4);
}

// A Paddle program on the input %1. An op is its tag, its operands and its results.
std::string paddle_program(const std::vector<std::tuple<std::string, Numbers, Numbers>>& ops) {
  const std::string type = R"(,"TT":{"#":"0.t_dtensor","D":[{"#":"0.t_f32"},[-1,16],"NCHW",[],0]})";
  const auto values = [](const Numbers& ids, const std::string& rest) {
    std::string text;
    for (const int64_t id : ids) text += (text.empty() ? R"({"%":)" : R"(,{"%":)") + std::to_string(id) + rest + '}';
    return '[' + text + ']';
  };
  std::string text = R"({"base_code":{"magic":"pir","version":3},"program":{"regions":[{"blocks":[{"args":[],"ops":[)";
  const auto add = [&](const std::string& tag, const Numbers& operands, const Numbers& results) {
    text += R"({"#":")" + tag + R"(","A":[{"AT":{"#":"0.a_str","D":"x"},"N":"name"}],"I":)" + values(operands, "") +
            R"(,"O":)" + values(results, type) + "},";
  };
  add("1.data", {}, {1});
  for (const auto& [tag, operands, results] : ops) add(tag, operands, results);
  text.pop_back();
  return text + "]}]}]}}";
}

TEST(Arena, GivesAListsItemsNoBytesOfTheirOwn) {
  Planned planned(of_file(paddle_program(
      {{"1.relu", {1}, {2}}, {"0.combine", {1, 2}, {3}}, {"0.split", {3}, {4, 5}}, {"1.add", {4, 5}, {6}}})));
  EXPECT_EQ(planned.at({{10, 16}}).bytes, 3 * 640);
  EXPECT_EQ(planned.offset("%3"), SYMSHAPE_OFFSET_NONE);
  EXPECT_EQ(planned.offset("%5"), planned.offset("%2"));
  ASSERT_EQ(planned.value("%3").item_count, 2);
  EXPECT_EQ(planned.value("%3").items[1], planned.index("%2"));
}

TEST(Arena, PlacesEachItemOfAComputedList) {
  Planned planned(
      of_graph(input("x", tensor_type({"2", "N"})) + node("SplitToSequence", {"x"}, {"parts"}) + output("parts")));
  EXPECT_EQ(planned.at({{2, 160}}).bytes, 4 * 640);
  const symshape_graph_value_info& parts = planned.value("parts");
  ASSERT_EQ(parts.item_count, 2);
  EXPECT_GE(std::abs(planned.arena().offsets[parts.items[0]] - planned.arena().offsets[parts.items[1]]), 640);
}

TEST(Arena, LeavesAWriteUnderAnotherNameToTheRuntime) {
  const auto reading = [](int64_t last_read) {
    return of_file(paddle_program(
        {{"1.relu", {1}, {2}}, {"1.share_data", {2}, {3}}, {"1.relu_", {2}, {4}}, {"1.add", {last_read, 1}, {5}}}));
  };
  Planned private_write(reading(2)), shared_write(reading(3));
  EXPECT_TRUE(private_write.at({{10, 16}}).is_complete);
  EXPECT_NE(private_write.offset("%4"), private_write.offset("%2"));
  EXPECT_FALSE(shared_write.at({{10, 16}}).is_complete);
  for (const char* name : {"%2", "%3", "%4"}) EXPECT_EQ(shared_write.offset(name), SYMSHAPE_OFFSET_RUNTIME);
  EXPECT_GE(shared_write.offset("%5"), 0);
}

TEST(Arena, TakesAListForAnotherNameOfItsItems) {
  Planned planned(of_file(paddle_program(
      {{"1.relu", {1}, {2}}, {"0.combine", {1, 2}, {3}}, {"1.relu_", {2}, {4}}, {"1.add_n", {3}, {5}}})));
  EXPECT_FALSE(planned.at({{10, 16}}).is_complete);
  EXPECT_EQ(planned.offset("%2"), SYMSHAPE_OFFSET_RUNTIME);
  EXPECT_GE(planned.offset("%1"), 0);
}

// A random graph of matrices on x[A, B], y[C, 8] and a scalar c, which knows what each op reads and writes.
struct Body {
  struct Op {
    enum class Kind { kernel, view, branch, loop };
    Kind kind;
    Names operands;
    Names results;
    std::vector<Body> regions{};
  };
  Names arguments;
  std::vector<Op> ops;
  Names yields;
  Bytes bytes;
};

class GraphMaker {
 public:
  explicit GraphMaker(uint32_t seed) : random_(seed) {}

  Body make() {
    Body main{{"x", "y", "c"}, {}, {}, {}};
    main.bytes =
        input("x", tensor_type({"A", "B"})) + input("y", tensor_type({"C", "8"})) + input("c", tensor_type({})) +
        onnx_writer::initializer(onnx_writer::tensor("turns", SYMSHAPE_INT64, {}, onnx_writer::number_field(7, 2)));
    const Names visible = fill(main, {"x", "y"}, 5 + random_() % 25, 0);
    finish(main, {visible.back(), add(main, "Neg", {any_of(visible)})});
    return main;
  }

 private:
  using Kind = Body::Op::Kind;

  std::string fresh() { return "v" + std::to_string(count_++); }
  // Mostly a recent one.
  std::string any_of(const Names& names) {
    return names[names.size() - 1 - random_() % (random_() % 3 == 0 ? names.size() : 2)];
  }
  std::string add(Body& body, const std::string& type, const Names& operands, const Bytes& rest = {}) {
    body.ops.push_back({type == "Identity" || type == "Flatten" ? Kind::view : Kind::kernel, operands, {fresh()}});
    body.bytes += node(type, operands, body.ops.back().results, rest);
    return body.ops.back().results[0];
  }
  static void finish(Body& body, const Names& yields) {
    body.yields = yields;
    for (const std::string& name : yields) body.bytes += output(name);
  }
  // With the first one's shape.
  std::string mix(Body& body, const std::string& a, const std::string& b) {
    return add(body, "Add", {a, add(body, "ReduceSum", {b})});
  }

  Names fill(Body& body, Names visible, size_t count, int depth) {
    for (; count > 0; --count) {
      const std::string a = any_of(visible), b = any_of(visible);
      std::string made;
      switch (random_() % (depth < 2 ? 11 : 9)) {
        case 0: made = add(body, "Relu", {a}); break;
        case 1: made = add(body, "Identity", {a}); break;
        case 2: made = add(body, "Flatten", {a}, onnx_writer::int_attribute("axis", 0)); break;
        case 3: made = add(body, "Concat", {a, a}, onnx_writer::int_attribute("axis", 1)); break;
        case 4: made = add(body, "MatMul", {a, add(body, "Transpose", {a})}); break;
        case 5: made = add(body, "Cast", {add(body, "NonZero", {a})}, onnx_writer::int_attribute("to", 1)); break;
        case 6: made = add(body, "Transpose", {a}); break;
        case 9: made = add_branch(body, visible, depth); break;
        case 10: made = add_loop(body, visible, a, depth); break;
        default: made = mix(body, a, b);
      }
      visible.push_back(made);
    }
    return visible;
  }

  std::string add_branch(Body& body, const Names& visible, int depth) {
    const std::string condition = add(body, "IsNaN", {"c"});
    std::vector<Body> sides(2);
    for (Body& side : sides) finish(side, {fill(side, visible, 1 + random_() % 4, depth + 1).back()});
    body.ops.push_back({Kind::branch, {condition}, {fresh()}, sides});
    body.bytes +=
        node("If", {condition}, body.ops.back().results, onnx_writer::branches(sides[0].bytes, sides[1].bytes));
    return body.ops.back().results[0];
  }

  std::string add_loop(Body& body, Names visible, const std::string& initial, int depth) {
    Body turn{{fresh(), fresh(), fresh()}, {}, {}, {}};
    for (const std::string& name : turn.arguments) turn.bytes += input(name);
    visible.push_back(turn.arguments[2]);
    const std::string again = add(turn, "Identity", {turn.arguments[1]});
    const std::string next = mix(turn, turn.arguments[2], fill(turn, visible, random_() % 4, depth + 1).back());
    finish(turn, {again, next, add(turn, "Neg", {next})});
    body.ops.push_back({Kind::loop, {initial}, {fresh(), fresh()}, {turn}});
    body.bytes +=
        node("Loop", {"turns", "", initial}, body.ops.back().results, onnx_writer::graph_attribute("body", turn.bytes));
    return body.ops.back().results[0];
  }

  std::mt19937 random_;
  int count_ = 0;
};

// Follows one path through a graph as a runtime would, and expects each read to find what was written.
class Rehearsal {
 public:
  Rehearsal(const Planned& planned, const symshape_arena& arena, uint32_t seed)
      : planned_(planned), arena_(arena), random_(seed) {}

  // Gives how many reads were of the arena.
  int run(const Body& main) {
    write(main.arguments);
    run_ops(main);
    read(main.yields);
    return reads_;
  }

 private:
  [[nodiscard]] int64_t offset(const std::string& name) const { return arena_.offsets[planned_.index(name)]; }

  void write(const Names& names) {
    for (const std::string& name : names) {
      owners_[name] = name;
      const int64_t start = offset(name), end = start + planned_.bytes(name);
      if (start < 0) continue;
      EXPECT_TRUE(start % 64 == 0 && start <= end && end <= arena_.bytes) << name;
      std::erase_if(intact_, [&](const auto& other) {
        return std::max(start, other.second.first) < std::min(end, other.second.second);
      });
      intact_[name] = {start, end};
    }
  }
  void read(const Names& names) {
    for (const std::string& name : names) {
      EXPECT_EQ(offset(name), offset(owners_.at(name))) << name;
      EXPECT_TRUE(offset(name) < 0 || intact_.contains(owners_.at(name))) << name << " was overwritten";
      reads_ += offset(name) >= 0 ? 1 : 0;
    }
  }
  // A kernel may read its operands until it has written all its results.
  void copy(const Names& from, const Names& to) {
    write(to);
    read(from);
    read(to);
  }

  void run_ops(const Body& body) {
    for (const Body::Op& op : body.ops) {
      if (op.kind == Body::Op::Kind::kernel) copy(op.operands, op.results);
      if (op.kind == Body::Op::Kind::view) owners_[op.results[0]] = owners_.at(op.operands[0]);
      if (op.kind == Body::Op::Kind::branch) {
        read(op.operands);
        const Body& side = op.regions[random_() % 2];
        run_ops(side);
        copy(side.yields, op.results);
      }
      if (op.kind == Body::Op::Kind::loop) run_loop(op, op.regions[0]);
    }
  }
  void run_loop(const Body::Op& op, const Body& turn) {
    write({op.results[1]});  // which gathers a part in each turn
    copy(op.operands, turn.arguments);
    for (int i = 0; i < 2; ++i) {
      run_ops(turn);
      read({op.results[1]});
      copy(turn.yields, turn.arguments);
    }
    copy(turn.arguments, {op.results[0]});
  }

  const Planned& planned_;
  const symshape_arena& arena_;
  std::mt19937 random_;
  std::map<std::string, std::string> owners_;
  std::map<std::string, std::pair<int64_t, int64_t>> intact_;
  int reads_ = 0;
};

TEST(Arena, NeverOverwritesALiveValueOfARandomGraph) {
  int reads = 0, reads_of_layouts = 0;
  for (uint32_t seed = 0; seed < 24 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    const Body main = GraphMaker(seed).make();
    const bool is_limited = seed % 2 == 0;
    const Analysis analysis = of_graph(main.bytes, is_limited ? Options{{"dim", "*=1..40"}} : Options{});
    Planned planned(analysis);
    const std::unique_ptr<Layout> layout = is_limited ? std::make_unique<Layout>(analysis) : nullptr;
    std::mt19937 random(seed);
    const auto size = [&] {
      return static_cast<int64_t>(is_limited ? 1 + random() % 40 : random() % (2U << random() % 7));
    };
    for (uint32_t request = 0; request < 20; ++request) {
      const symshape_arena& arena = planned.at({{size(), size()}, {size(), 8}, {}});
      EXPECT_GE(arena.bytes, arena.live_bytes);
      reads += Rehearsal(planned, arena, request).run(main);
      if (layout) reads_of_layouts += Rehearsal(planned, layout->arena(), request).run(main);
    }
  }
  EXPECT_GT(std::min(reads, reads_of_layouts), 10'000);
}

TEST(Guard, NamesTheConditionsAndKeepsNamesAsText) {
  const Analysis analysis = of_graph(input("x */ ?\"\n$", tensor_type({"N", "3"})) +
                                         node("MatMul", {"x */ ?\"\n$", "x */ ?\"\n$"}, {"y"}) + output("y"),
                                     {{"dim", "N=2..9"}});
  std::string header;
  report_guard(analysis, append_to(header), {{"prefix", "net"}});
  EXPECT_TRUE(contains(header, R"("x */ \077\042\012\044")"));
  EXPECT_TRUE(contains(header, "MatMul #0 needs N == 3: "));
  EXPECT_TRUE(contains(header, "[0] must be from 2 to 9"));
  EXPECT_TRUE(contains(header, "net_check(") && !contains(header, "net_place("));
  EXPECT_TRUE(refuses(
      [&] {
        report_guard(analysis, append_to(header), {{"prefix", "a;b"}});
      },
      "prefix must be a letter"));
  EXPECT_TRUE(refuses(
      [&] {
        report_guard(analysis, append_to(header), {{"arena"}, {"alignment", "8k"}});
      },
      "number of bytes"));
}

}  // namespace
}  // namespace symshape::api_tests::arenas
