#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "tests/api/fixtures.hpp"

namespace symshape::api_tests::cost {
namespace {

using Json = nlohmann::json;
using Names = std::vector<std::string>;
using Sizes = std::map<std::string, int64_t>;

const Engine& engine() {
  static const Engine both = [] {
    Engine made(SYMSHAPE_PACKS_BUILT_IN);
    made.add_pack(symshape_pack_descriptor);
    return made;
  }();
  return both;
}

// An op without a dot is the ONNX standard's.
class Network {
 public:
  // `sizes` is as "N 3 H W", or "..." for an unknown rank.
  Network& input(const std::string& name, const std::string& sizes, symshape_dtype dtype = SYMSHAPE_FLOAT32) {
    declare(sizes, dtype, {}, [&](const symshape_declaration& type) { builder_.add_input(name, type); });
    return *this;
  }
  Network& weight(const std::string& name, const std::string& sizes, symshape_dtype dtype = SYMSHAPE_FLOAT32,
                  const std::vector<int64_t>& elements = {}) {
    declare(sizes, dtype, elements, [&](const symshape_declaration& type) { builder_.add_constant(name, type); });
    return *this;
  }
  Network& number(const std::string& name, int64_t value) { return weight(name, "", SYMSHAPE_INT64, {value}); }
  Network& op(const std::string& name, const Names& operands, const Names& results) {
    builder_.add_op(name.find('.') == std::string::npos ? "ai.onnx." + name : name, 23, operands, results);
    return *this;
  }
  // From a JSON object of integers, lists of them, and texts.
  Network& attributes(const std::string& text) {
    const Json all = Json::parse(text);
    for (const auto& [name, value] : all.items()) {
      if (value.is_string()) {
        const auto& string = value.get_ref<const std::string&>();
        const symshape_text view{string.data(), string.size()};
        builder_.add_attribute(name, {SYMSHAPE_ATTRIBUTE_TEXT, 1, nullptr, nullptr, &view, nullptr});
        continue;
      }
      const auto numbers = (value.is_array() ? value : Json::array({value})).get<std::vector<int64_t>>();
      builder_.add_attribute(name, {value.is_array() ? SYMSHAPE_ATTRIBUTE_INTEGERS : SYMSHAPE_ATTRIBUTE_INTEGER,
                                    std::ssize(numbers), numbers.data(), nullptr, nullptr, nullptr});
    }
    return *this;
  }
  Network& constant_op(const std::string& name, const std::string& sizes) {
    op("Constant", {}, {name});
    declare(sizes, SYMSHAPE_FLOAT32, {},
            [&](const symshape_declaration& type) { builder_.add_value_attribute("value", type); });
    return *this;
  }
  // `name` is the size of x's axis, as a scalar.
  Network& size_of(const std::string& x, int64_t axis, const std::string& name) {
    return number(name + "_axis", axis)
        .op("Shape", {x}, {name + "_shape"})
        .op("Gather", {name + "_shape", name + "_axis"}, {name});
  }
  Network& region(const Names& arguments = {}) {
    builder_.begin_region(arguments);
    return *this;
  }
  Network& yields(const Names& values) {
    builder_.end_region(values);
    return *this;
  }
  Analysis gives(const Names& outputs = {}) {
    for (const std::string& output : outputs) builder_.add_output(output);
    return engine().infer(builder_.finish());
  }

 private:
  template <class Add>
  static void declare(const std::string& text, symshape_dtype dtype, const std::vector<int64_t>& elements, Add add) {
    std::istringstream stream(text);
    Names words;
    for (std::string word; text != "..." && stream >> word;) words.push_back(word);
    std::vector<int64_t> sizes;
    std::vector<const char*> names;
    for (const std::string& word : words) {
      sizes.push_back(word[0] <= '9' ? std::stoll(word) : -1);
      names.push_back(word[0] <= '9' ? nullptr : word.c_str());
    }
    add({SYMSHAPE_VALUE_TENSOR, dtype, text == "..." ? SYMSHAPE_UNKNOWN_RANK : std::ssize(sizes), sizes.data(),
         names.data(), std::ssize(elements), elements.empty() ? nullptr : elements.data(), nullptr, nullptr});
  }

  Builder builder_;
};

std::string report_of(const Analysis& analysis, const Names& request, const char* format) {
  Settings settings;
  for (const std::string& shape : request) settings.push_back({"input", shape.c_str(), 0, nullptr, nullptr});
  std::string text;
  analysis.cost(settings).report(append_to(text), {{"format", format}});
  return text;
}

Json cost_of(const Analysis& analysis, const Names& request = {}) {
  return Json::parse(report_of(analysis, request, "json"));
}

int64_t value_at(const Json& formula, const Sizes& given) {
  if (formula.is_number()) return formula;
  std::vector<const char*> names;
  std::vector<int64_t> sizes;
  for (const auto& [name, size] : given) {
    names.push_back(name.c_str());
    sizes.push_back(size);
  }
  int64_t value = -1;
  EXPECT_EQ(
      symshape_evaluate(formula.get<std::string>().c_str(), names.data(), sizes.data(), sizes.size(), &value, nullptr),
      SYMSHAPE_OK)
      << formula << ": " << symshape_last_error();
  return value;
}

struct OpRow {
  const char* op;
  Names operands;  // their sizes, or "-" for one that is omitted
  const char* attributes;
  const char* macs;
};

TEST(Cost, OfEachKindOfProduct) {
  const OpRow rows[] = {
      {"Conv", {"N 6 S T", "8 3 3 3", "8"}, R"({"group": 2, "strides": [2, 1]})", "N*((S - 1) // 2)*(T - 2)*8*27"},
      {"ConvTranspose", {"N 6 S", "6 4 3"}, R"({"group": 2, "strides": [2]})", "N*S*6*4*3"},
      {"ConvInteger", {"N 2 S", "4 2 1"}, "{}", "N*S*8"},
      {"QLinearConv", {"N 2 S", "", "", "4 2 1", "", "", "", ""}, "{}", "N*S*8"},
      {"DeformConv", {"N 2 5 5", "4 2 3 3", "N 18 3 3"}, "{}", "N*9*72"},
      {"com.microsoft.NhwcConv", {"N S T 2", "4 1 1 2"}, "{}", "N*S*T*8"},
      {"com.microsoft.nchwc.Conv", {"N 8 S T", "16 8 1 1"}, "{}", "N*S*T*128"},
      {"CausalConvWithState", {"N 6 S", "6 1 4"}, "{}", "N*S*24"},
      {"MatMul", {"N 1 S 4", "3 4 T"}, "{}", "N*3*S*4*T"},
      {"MatMul", {"S", "S"}, "{}", "S"},
      {"Gemm", {"4 N", "5 4", "5"}, R"({"transA": 1, "transB": 1})", "N*20"},
      {"QLinearMatMul", {"N 4", "", "", "4 5", "", "", "", ""}, "{}", "N*20"},
      {"com.microsoft.FusedMatMul", {"N 4 S", "N 4 T"}, R"({"transA": 1})", "N*4*S*T"},
      {"com.microsoft.MatMulNBits", {"N 32", "5 1 16", "5"}, R"({"K": 32, "N": 5, "block_size": 32})", "N*160"},
      {"GroupedMatMul", {"N 4", "7 4 5", "N 2"}, "{}", "N*2*20"},
      {"Einsum", {"N S 4", "N T 4"}, R"({"equation": "...id,...jd->...ij"})", "N*S*T*4"},
      {"Einsum", {"N S", "S T", "T 2"}, R"({"equation": "ab,bc,cd"})", "N*S*T + N*T*2"},
      {"Einsum", {"N S"}, R"({"equation": "ab->b"})", "0"},
      {"LSTM", {"S N 3", "2 20 3", "2 20 5"}, R"({"hidden_size": 5, "direction": "bidirectional"})", "S*N*2*20*8"},
      {"GRU", {"S N 3", "1 15 3", "1 15 5"}, R"({"hidden_size": 5})", "S*N*15*8"},
      {"Attention", {"N 4 S 8", "N 2 S 8", "N 2 S 6", "-", "N 2 T 8", "N 2 T 6"}, "{}", "N*4*S*(S + T)*14"},
      {"LinearAttention", {"N S 8", "N S 8", "N S 6"}, R"({"q_num_heads": 2, "kv_num_heads": 2})", "N*S*2*4*3*3"},
      {"com.microsoft.MultiHeadAttention", {"N S 8", "N T 8", "N T 6"}, R"({"num_heads": 2})", "N*S*T*14"},
      {"com.microsoft.Attention", {"N S 5", "5 24", "24"}, R"({"num_heads": 2})", "N*S*120 + N*S*S*16"},
      {"com.microsoft.MoE", {"N 4", "N 3", "3 6 4", "-", "3 4 6"}, R"({"k": 2})", "N*2*48"},
      {"pd_op.conv2d", {"N 4 S T", "6 2 1 1"}, R"({"groups": 2})", "N*S*T*12"},
      {"pd_op.conv2d_transpose", {"N 4 S T", "4 3 2 2"}, R"({"strides": [2, 2]})", "N*S*T*48"},
      {"pd_op.matmul", {"N 4 S", "T 4"}, R"({"transpose_x": 1, "transpose_y": 1})", "N*4*S*T"},
      {"pd_op.bmm", {"N S 4", "N 4 T"}, "{}", "N*4*S*T"},
      {"pd_op.addmm", {"5", "N 4", "4 5"}, "{}", "N*20"},
      {"pd_op.matmul_with_flatten", {"N 2 3", "6 5"}, "{}", "N*30"},
      {"pd_op.flash_attn", {"N S 4 8", "N T 2 8", "N T 2 8"}, "{}", "N*4*S*T*16"},
      {"pd_op.flash_attn_qkvpacked", {"N S 4 2 8"}, "{}", "N*4*S*S*16"},
      {"pd_op.fused_feedforward", {"N S 4", "-", "-", "4 9"}, "{}", "N*S*72"},
      {"pd_op.gru_unit", {"N 15", "N 5", "5 15"}, "{}", "N*75"},
      {"pd_legacy.fc", {"N 2 3", "6 5"}, "{}", "N*30"},
      {"pd_legacy.matmul", {"N S 4", "4 5"}, "{}", "N*S*20"},
      {"Mul", {"N S", "N S"}, "{}", "0"},
  };
  for (const OpRow& row : rows) {
    SCOPED_TRACE(row.op);
    Network network;
    Names operands;
    for (const std::string& sizes : row.operands) {
      operands.push_back(sizes == "-" ? "" : "x" + std::to_string(operands.size()));
      if (sizes != "-") network.input(operands.back(), sizes);
    }
    const Json cost = cost_of(network.op(row.op, operands, {"y"}).attributes(row.attributes).gives());
    EXPECT_EQ(cost["uncounted"], Json::array());
    for (const Sizes& sizes : {Sizes{{"N", 3}, {"S", 11}, {"T", 7}}, Sizes{{"N", 2}, {"S", 4}, {"T", 13}}})
      EXPECT_EQ(value_at(cost["macs"], sizes), value_at(row.macs, sizes));
  }
}

Analysis two_layers() {
  Network network;
  network.input("x", "N 2 S").weight("filter", "4 2 3", SYMSHAPE_FLOAT16).constant_op("matrix", "4 18");
  network.op("Conv", {"x", "filter"}, {"a"}).op("Transpose", {"a"}, {"b"}).attributes(R"({"perm": [0, 2, 1]})");
  return network.op("MatMul", {"b", "matrix"}, {"y"}).weight("packed", "3", SYMSHAPE_INT4).gives({"y"});
}

TEST(Cost, GivesFormulasAndShares) {
  const Json cost = cost_of(two_layers());
  const Sizes sizes{{"N", 3}, {"S", 12}};
  EXPECT_EQ(value_at(cost["macs"], sizes), 30 * 96);
  EXPECT_EQ(cost["exact"], true);
  EXPECT_EQ(cost["weight_bytes"], 48 + 288 + 2);
  EXPECT_EQ(value_at(cost["io_bytes"], sizes), 4 * (72 + 540));
  EXPECT_EQ(cost["input_bytes"]["x"], "8*N*S");
  EXPECT_EQ(cost["ops"]["ai.onnx.Conv"]["percent"], 25);
  EXPECT_EQ(cost["ops"]["ai.onnx.MatMul"]["percent"], 75);
  EXPECT_FALSE(cost.contains("arena"));
}

TEST(Cost, GivesNumbersForARequest) {
  const Json cost = cost_of(two_layers(), {"x=3x2x12"});
  EXPECT_EQ(cost["macs"], 30 * 96);
  EXPECT_EQ(cost["io_bytes"], 4 * (72 + 540));
  // The peak is b and y, each rounded up to 64 bytes in the arena.
  EXPECT_GE(cost["arena"]["live_bytes"], 480 + 2160);
  EXPECT_EQ(cost["arena"]["bytes"], 512 + 2176);
  EXPECT_EQ(cost["arena"]["offsets"].size(), 4U);
  EXPECT_EQ(cost_of(two_layers(), {"x=0x2x12"})["macs"], 0);
  EXPECT_PRED2(contains, report_of(two_layers(), {"x=3000x2x12"}, "text"), "macs     2880000 (2.9 million)\n");
}

TEST(Cost, SharesBytesOnlyBetweenViews) {
  const auto shares = [](const std::string& op, const Names& operands, const std::string& attributes = "{}") {
    Network network;
    network.input("x", "1 6").weight("all", "1", SYMSHAPE_INT64, {-1}).weight("first", "1", SYMSHAPE_INT64, {0});
    const Json cost = cost_of(network.op(op, operands, {"y"}).attributes(attributes).gives({"y"}), {"x=1x6"});
    return cost["arena"]["offsets"].at("x") == cost["arena"]["offsets"].at("y");
  };
  for (const char* op : {"Reshape", "pd_op.reshape", "pd_op.reshape_"}) EXPECT_TRUE(shares(op, {"x", "all"})) << op;
  for (const char* op : {"Squeeze", "Unsqueeze", "pd_op.squeeze", "pd_op.unsqueeze"})
    EXPECT_TRUE(shares(op, {"x", "first"})) << op;
  for (const char* op : {"Flatten", "Identity", "pd_legacy.flatten", "pd_op.fetch"})
    EXPECT_TRUE(shares(op, {"x"})) << op;
  EXPECT_TRUE(shares("pd_op.flatten", {"x"}, R"({"start_axis": 0, "stop_axis": 1})"));
  for (const char* op : {"Transpose", "pd_op.assign"}) EXPECT_FALSE(shares(op, {"x"})) << op;
  EXPECT_FALSE(shares("pd_op.as_strided", {"x"}, R"({"dims": [2, 3], "stride": [1, 2]})"));
}

TEST(Cost, GivesNoNumbersForARequestThatFails) {
  const Json cost = cost_of(two_layers(), {"x=1x2x1"});
  EXPECT_EQ(cost["ok"], false);
  EXPECT_FALSE(cost.contains("macs"));
}

TEST(Cost, ListsWhatItLeavesOut) {
  Network network;
  network.input("x", "N 4").input("any", "...").weight("w", "4 4").op("MatMul", {"x", "w"}, {"counted"});
  network.op("MatMul", {"any", "w"}, {"no_rank"}).op("Relu", {"any"}, {"free"}).op("Det", {"w"}, {"det"});
  network.op("sample.Copy", {"x"}, {"copy"}).op("other.Thing", {"x"}, {"thing"});
  const Analysis analysis = network.gives({"thing"});
  const Json cost = cost_of(analysis);
  EXPECT_EQ(cost["macs"], "16*N");
  EXPECT_EQ(cost["exact"], false);
  EXPECT_EQ(cost["uncounted"], Json({"ai.onnx.MatMul", "ai.onnx.Det", "sample.Copy", "other.Thing"}));
  EXPECT_EQ(cost["io_bytes"], nullptr);
  EXPECT_EQ(cost_of(analysis, {"x=2x4"})["macs_range"], Json({{"min", 32}, {"max", nullptr}}));
  EXPECT_PRED2(contains, report_of(analysis, {}, "text"), "macs     at least 16*N\n");
}

TEST(Cost, GivesNoNumberThatOverflowed) {
  Network network;
  const Json cost = cost_of(network.input("x", "N N").op("MatMul", {"x", "x"}, {"y"}).gives(), {"x=4194304x4194304"});
  EXPECT_FALSE(cost["macs"].is_number());
  EXPECT_EQ(cost["exact"], false);
  EXPECT_EQ(cost["macs_range"]["max"], nullptr);
}

// Either 16 or 32 products for each row of x.
Analysis branching_on(Network& network, const std::string& condition) {
  network.weight("w", "4 4").op("If", {condition}, {"y"});
  network.region().op("MatMul", {"x", "w"}, {"a"}).yields({"a"});
  network.region().op("MatMul", {"x", "w"}, {"b"}).op("Gemm", {"b", "w"}, {"c"}).yields({"c"});
  return network.attributes(R"({"then_branch": 0, "else_branch": 1})").gives();
}

TEST(Cost, CountsTheBranchThatTheSizesChoose) {
  Network network;
  network.input("x", "N 4").size_of("x", 0, "n").number("five", 5).op("Less", {"n", "five"}, {"few"});
  const Json cost = cost_of(branching_on(network, "few"));
  EXPECT_EQ(value_at(cost["macs"], {{"N", 4}}), 4 * 16);
  EXPECT_EQ(value_at(cost["macs"], {{"N", 5}}), 5 * 32);
  EXPECT_EQ(cost["exact"], true);
}

TEST(Cost, BoundsABranchThatTheDataChooses) {
  Network network;
  network.input("x", "N 4").input("level", "").op("IsNaN", {"level"}, {"flag"});
  const Json cost = cost_of(branching_on(network, "flag"), {"x=3x4"});
  EXPECT_EQ(cost["exact"], false);
  EXPECT_EQ(cost["macs_range"], Json({{"min", 48}, {"max", 96}}));
  EXPECT_EQ(cost["open"].size(), 1U);
}

TEST(Cost, CountsEachCaseOfARankThatVaries) {
  Network network;
  network.input("x", "N 4").weight("w", "3 4 5").op("Squeeze", {"x"}, {"rows"});
  const Json cost = cost_of(network.op("MatMul", {"rows", "w"}, {"y"}).gives({"y"}));
  for (const int64_t rows : {1, 2}) {
    EXPECT_EQ(value_at(cost["macs"], {{"N", rows}}), rows * 60);
    EXPECT_EQ(value_at(cost["output_bytes"]["y"], {{"N", rows}}), rows * 60);
  }
}

// Makes as many turns as `steps` has elements beyond its first two. The body takes `state`, and must define `next`.
Network& begin_loop(Network& network) {
  network.input("steps", "T").input("x", "N 4").weight("w", "4 4").size_of("steps", 0, "t").number("two", 2);
  return network.op("Sub", {"t", "two"}, {"turns"}).op("Loop", {"turns", "", "x"}, {"y"}).region({"i", "go", "state"});
}

Analysis end_loop(Network& network, const std::string& condition = "go") {
  return network.yields({condition, "next"}).attributes(R"({"body": 0})").gives();
}

TEST(Cost, CountsEveryTurnOfALoop) {
  Network network;
  const Analysis analysis = end_loop(begin_loop(network).op("MatMul", {"state", "w"}, {"next"}));
  const Json cost = cost_of(analysis);
  EXPECT_EQ(cost["exact"], true);
  for (const int64_t steps : {1, 2, 3, 4, 9, 100'000}) {
    const int64_t macs = 48 * std::max<int64_t>(steps - 2, 0);
    EXPECT_EQ(value_at(cost["macs"], {{"N", 3}, {"T", steps}}), macs);
    EXPECT_EQ(cost_of(analysis, {"x=3x4", "steps=" + std::to_string(steps)})["macs"], macs);
  }
}

TEST(Cost, BoundsALoopThatTheDataEnds) {
  Network network;
  begin_loop(network)
      .op("MatMul", {"state", "w"}, {"next"})
      .op("ReduceSum", {"next"}, {"sum"})
      .op("IsNaN", {"sum"}, {"on"});
  const Json cost = cost_of(end_loop(network, "on"), {"x=3x4", "steps=12"});
  EXPECT_EQ(cost["exact"], false);
  EXPECT_EQ(cost["macs_range"], Json({{"min", 48}, {"max", 480}}));
}

Analysis end_growing_loop(Network& network) {
  return end_loop(network.op("Concat", {"state", "x"}, {"next"}).attributes(R"({"axis": 0})"));
}

TEST(Cost, SumsTheTurnsOfALoopThatGrows) {
  Network network;
  begin_loop(network).op("MatMul", {"state", "w"}, {"a"}).op("Gemm", {"state", "state"}, {"b"});
  const Json cost = cost_of(end_growing_loop(network.attributes(R"({"transB": 1})")));
  EXPECT_EQ(cost["exact"], true);
  int64_t macs = 0;
  for (int64_t turns = 0; turns < 8; ++turns) {
    const int64_t rows = 3 * turns;
    macs += rows * 16 + rows * rows * 4;
    EXPECT_EQ(value_at(cost["macs"], {{"N", 3}, {"T", turns + 2}}), macs);
  }
}

TEST(Cost, FollowsALoopWithNoFormulaOnlyAtARequest) {
  Network network;
  begin_loop(network.weight("zero", "1", SYMSHAPE_INT64, {0}).weight("fifty", "1", SYMSHAPE_INT64, {50}));
  network.op("Slice", {"state", "zero", "fifty"}, {"window"}).op("MatMul", {"window", "w"}, {"a"});
  const Analysis analysis = end_growing_loop(network);
  EXPECT_EQ(cost_of(analysis)["uncounted"], Json({"ai.onnx.MatMul"}));
  const Json cost = cost_of(analysis, {"x=1x4", "steps=102"});
  EXPECT_EQ(cost["macs"], 16 * (50 * 51 / 2 + 50 * 50));
  EXPECT_EQ(cost["exact"], true);
}

TEST(Cost, LeavesALoopsUnknownValueToTheRuntime) {
  Network network;
  network.input("x", "N 4").number("turns", 3).op("Optional", {}, {"nothing"});
  network.op("Loop", {"turns", "", "nothing"}, {"last"}).region({"turn", "go", "state"});
  network.op("OptionalHasElement", {"state"}, {"has"}).op("Optional", {"x"}, {"next"}).yields({"go", "next"});
  const Json offsets = cost_of(network.attributes(R"({"body": 0})").gives({"last"}), {"x=2x4"})["arena"]["offsets"];
  EXPECT_EQ(offsets.at("state"), nullptr);
  EXPECT_TRUE(offsets.at("next").is_number());
}

TEST(Cost, WeighsAConstantOfPlainNumbers) {
  Network network;
  network.op("Constant", {}, {"list"}).attributes(R"({"value_ints": [1, 2, 3]})");
  EXPECT_EQ(cost_of(network.gives({"list"}))["weight_bytes"], 24);
}

TEST(Cost, CountsEveryTurnOfAScan) {
  Network network;
  network.input("x", "T N 4").weight("w", "4 5").op("Scan", {"x"}, {"y"}).region({"row"});
  network.op("MatMul", {"row", "w"}, {"z"}).yields({"z"}).attributes(R"({"body": 0, "num_scan_inputs": 1})");
  EXPECT_EQ(value_at(cost_of(network.gives())["macs"], {{"N", 3}, {"T", 7}}), 420);
}

TEST(Cost, LeavesOutARegionWhoseRunsAreNotStated) {
  Network network;
  network.input("x", "N 4").weight("w", "4 4").op("sample.Call", {"x"}, {"y"}).region({"given"});
  const Json cost =
      cost_of(network.op("MatMul", {"given", "w"}, {"z"}).yields({"z"}).attributes(R"({"body": 0})").gives());
  EXPECT_EQ(cost["macs"], 0);
  EXPECT_EQ(cost["uncounted"], Json({"sample.Call", "ai.onnx.MatMul"}));
}

}  // namespace
}  // namespace symshape::api_tests::cost
