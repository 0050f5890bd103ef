#include <gtest/gtest.h>

#include <map>
#include <string>
#include <vector>

#include "core/abi/rule_table.hpp"
#include "core/base/error.hpp"
#include "core/base/limits.hpp"
#include "core/infer/aliases.hpp"
#include "core/infer/infer.hpp"
#include "core/queries/explain.hpp"
#include "host/engine/pack_loader.hpp"
#include "host/readers/paddle/reader.hpp"

namespace symshape::host::paddle_reader_test {
namespace {

using Texts = std::vector<std::string>;
using Ids = std::vector<int>;

std::string list(const Texts& items) {
  std::string text;
  for (const std::string& item : items) text += (text.empty() ? "" : ",") + item;
  return "[" + text + "]";
}

std::string tagged(const std::string& tag, const std::string& data) {
  return R"({"#":")" + tag + R"(","D":)" + data + "}";
}

std::string tensor(const std::string& sizes = "[-1,3]", const std::string& dtype = "f32") {
  return tagged("0.t_dtensor", R"([{"#":"0.t_)" + dtype + R"("},)" + sizes + R"(,"NCHW",[],0])");
}

std::string attribute(const std::string& name, const std::string& value) {
  return R"({"AT":)" + value + R"(,"N":")" + name + R"("})";
}

std::string name_attribute(const std::string& name) { return attribute("name", tagged("0.a_str", '"' + name + '"')); }

struct Op {
  std::string tag;
  Ids operands{};
  Ids results{};
  Texts regions{};
  Texts attributes{};
  std::string type = tensor();
};

std::string region(const Ids& arguments, const std::vector<Op>& ops) {
  Texts listed_arguments, listed_ops;
  for (const int id : arguments)
    listed_arguments.push_back(R"({"#":)" + std::to_string(id) + R"(,"TT":)" + tensor() + "}");
  for (const Op& op : ops) {
    Texts operands, results;
    for (const int id : op.operands) operands.push_back(R"({"%":)" + std::to_string(id) + "}");
    for (const int id : op.results) results.push_back(R"({"%":)" + std::to_string(id) + R"(,"TT":)" + op.type + "}");
    listed_ops.push_back(R"({"#":")" + op.tag + R"(","A":)" + list(op.attributes) + R"(,"I":)" + list(operands) +
                         R"(,"O":)" + list(results) + (op.regions.empty() ? "" : R"(,"regions":)" + list(op.regions)) +
                         "}");
  }
  return R"({"#":"region_0","blocks":[{"#":"block_0","args":)" + list(listed_arguments) + R"(,"ops":)" +
         list(listed_ops) + "}]}";
}

std::string file_around(const std::string& main_region, int version = 4) {
  return R"({"base_code":{"magic":"pir","trainable":true,"version":)" + std::to_string(version) +
         R"(},"program":{"regions":[)" + main_region + "]}}";
}

std::string program(const std::vector<Op>& ops) { return file_around(region({}, ops)); }

Op data(int id, const std::string& type = tensor()) {
  return {"1.data", {}, {id}, {}, {name_attribute("x" + std::to_string(id))}, type};
}

// "%2 = relu(%1); ...". A value without a name is ?N, in order of first mention, and no value is _.
class Listing {
 public:
  explicit Listing(const std::string& file) : graph_(read_paddle(file)) { print_region(core::kMainRegion); }
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  void print_values(std::span<const core::ValueId> values) {
    for (const core::ValueId& value : values) {
      if (&value != values.data()) text_ += ", ";
      if (value == core::kNoValue) {
        text_ += "_";
      } else if (graph_->values[value].name.empty()) {
        text_ += "?" + std::to_string(made_up_.emplace(value, made_up_.size()).first->second);
      } else {
        text_ += graph_->values[value].name;
      }
    }
  }

  void print_region(core::RegionId id) {
    for (const core::NodeId node_id : graph_->regions[id].nodes) {
      const core::Node& node = graph_->nodes[node_id];
      print_values(node.results);
      text_ += " = " + std::string(core::short_op_name(*graph_, node_id)) + "(";
      print_values(node.operands);
      text_ += ")";
      for (const core::RegionId inner : node.regions) {
        text_ += " {";
        print_values(graph_->regions[inner].arguments);
        text_ += ": ";
        print_region(inner);
        text_ += "yield ";
        print_values(graph_->regions[inner].yields);
        text_ += "}";
      }
      text_ += "; ";
    }
  }

  std::unique_ptr<core::Graph> graph_;
  std::map<core::ValueId, size_t> made_up_;
  std::string text_;
};

std::string listing(const std::vector<Op>& ops) { return Listing(program(ops)).text(); }

void expect_refused(const std::string& file, const std::string& message, core::Fault fault = core::Fault::bad_model) {
  try {
    read_paddle(file);
    ADD_FAILURE() << "read without an error; expected: " << message;
  } catch (const core::Error& error) {
    EXPECT_NE(std::string(error.what()).find(message), std::string::npos) << error.what();
    EXPECT_EQ(error.fault(), fault) << error.what();
  }
}

// Every key is out of its usual order, and some are unknown.
constexpr std::string_view kReorderedFile = R"({
  "program": {"regions": [{"blocks": [{"ops": [
    {"O": {"TT": {"D": [{"#": "0.t_i64"}, [5], "NCHW", [], 0], "#": "0.t_dtensor"}, "%": 1}, "A": [0, 1, 1, "w"], "#": "p"},
    {"O": [{"TT": {"D": [{"#": "0.t_f16"}, [-8, 3], "NCHW", [], 0], "#": "0.t_dtensor"}, "%": 2}], "I": [],
     "OA": [{"#": "ignored", "ops": [[]]}], "A": [{"N": "name", "AT": {"D": "the input", "#": "0.a_str"}}], "#": "1.data"},
    {"O": [{"TT": {"#": "NULL"}, "%": 3}, {"TT": {"#": "2.t_stack"}, "%": 4}], "I": [{"%": 2}, {"%": 0}, {"%": 1}],
     "A": [{"N": "struct_name", "AT": {"D": "/Net/Head/", "#": "0.a_str"}}], "#": "3.mine"},
    {"O": [{"TT": {"#": "2.t_stack"}, "%": 5}], "I": [{"%": 4}], "A": [{"N": "name", "AT": {"D": "y", "#": "0.a_str"}}],
     "#": "1.fetch"}
  ], "args": [], "#": "block_0"}], "#": "region_0"}]},
  "base_code": {"version": 1, "magic": "pir"}
})";

TEST(PaddleReader, ReadsPortsParametersAndOpsInAnyKeyOrder) {
  const auto graph = read_paddle(kReorderedFile);
  EXPECT_EQ(Listing(std::string(kReorderedFile)).text(), "_, %4 = mine(%2, _, %1); %5 = fetch(%4); ");
  ASSERT_EQ(graph->inputs.size(), 1U);
  EXPECT_EQ(graph->inputs[0].name, "the input");
  const core::DeclaredType& input = *graph->values[graph->inputs[0].value].declared;
  EXPECT_EQ(input.dtype, SYMSHAPE_FLOAT16);
  ASSERT_EQ(input.dims.size(), 2U);
  EXPECT_EQ(input.dims[0].size, -1);
  EXPECT_EQ(input.dims[1].size, 3);
  ASSERT_EQ(graph->constants.size(), 1U);
  EXPECT_EQ(graph->values[graph->constants[0]].declared->dtype, SYMSHAPE_INT64);
  ASSERT_EQ(graph->outputs.size(), 1U);
  EXPECT_EQ(graph->outputs[0].name, "y");
  EXPECT_EQ(graph->values[graph->outputs[0].value].name, "%5");
  EXPECT_EQ(graph->op_types[graph->nodes[0].type].name, "custom_op.mine");
  EXPECT_EQ(core::node_label(*graph, 0), "mine #2 (Net/Head)");
  EXPECT_TRUE(graph->warnings.empty());
}

TEST(PaddleReader, TakesAByteOrderMarkAndCrlf) {
  std::string file = "\xEF\xBB\xBF";
  for (const char character : kReorderedFile) file += character == '\n' ? "\r\n" : std::string(1, character);
  EXPECT_EQ(Listing(file).text(), Listing(std::string(kReorderedFile)).text());
}

TEST(PaddleReader, ReadsListTypes) {
  const auto graph =
      read_paddle(program({data(1, tagged("0.t_vec", list({tensor("[2]"), tensor("[]")}))),
                           data(2, tagged("1.t_dense_tensor_array", R"([{"#":"0.t_i32"},[4],"NCHW"])"))}));
  const core::DeclaredType &vector = *graph->values[0].declared, &array = *graph->values[1].declared;
  ASSERT_EQ(vector.items.size(), 2U);
  EXPECT_EQ(vector.items[0]->dims.size(), 1U);
  EXPECT_TRUE(vector.items[1]->has_rank && vector.items[1]->dims.empty());
  EXPECT_EQ(array.kind, core::DeclaredType::Kind::pattern_list);
  EXPECT_EQ(array.items[0]->dtype, SYMSHAPE_INT32);
  EXPECT_FALSE(array.items[0]->has_rank);
}

std::string describe_attribute(const std::string& json) {
  const auto graph = read_paddle(program({{.tag = "1.op", .attributes = {attribute("a", json)}}}));
  if (graph->nodes[0].attributes.empty()) return "absent";
  const core::Attribute& read = graph->nodes[0].attributes[0];
  if (read.kind == SYMSHAPE_ATTRIBUTE_VALUE)
    return std::string("type ") + symshape_dtype_describe(read.value->dtype).name;
  const int32_t single = read.kind > SYMSHAPE_ATTRIBUTE_TEXT ? read.kind - SYMSHAPE_ATTRIBUTE_TEXT : read.kind;
  Texts items;
  for (uint32_t index = 0; index < read.count; ++index) {
    if (single == SYMSHAPE_ATTRIBUTE_INTEGER) items.push_back(std::to_string(read.integers[index]));
    if (single == SYMSHAPE_ATTRIBUTE_REAL) items.push_back(std::to_string(read.reals[index]));
    if (single == SYMSHAPE_ATTRIBUTE_TEXT) items.emplace_back(read.texts[index].data, read.texts[index].size);
  }
  return single == read.kind ? items[0] : list(items);
}

TEST(PaddleReader, ReadsEveryEncodingOfAnAttribute) {
  const std::pair<std::string, std::string> cases[] = {
      {tagged("0.a_bool", "true"), "1"},
      {tagged("0.a_i64", "-9223372036854775808"), "-9223372036854775808"},
      {tagged("0.a_f32", "2"), "2.000000"},
      {tagged("0.a_f64", "null"), "nan"},
      {R"({"#":"0.a_f64","VD":"-INF"})", "-inf"},
      {tagged("0.a_c64", "[1.0,2.0]"), "nan"},
      {tagged("1.a_dtype", R"("bool")"), "bool"},
      {tagged("1.a_intarray", "[1,-1]"), "[1,-1]"},
      {tagged("1.a_scalar", R"(["int64",7])"), "7"},
      {tagged("1.a_scalar", R"(["float32",0.5])"), "0.500000"},
      {tagged("0.a_array", "[]"), "[]"},
      {tagged("0.a_array", list({tagged("0.a_i32", "1"), tagged("0.a_i64", "2")})), "[1,2]"},
      {tagged("0.a_array", list({tagged("0.a_i32", "1"), R"({"#":"0.a_f32","VD":"INF"})"})), "[1.000000,inf]"},
      {tagged("0.a_array", list({tagged("0.a_str", R"("a")"), tagged("0.a_str", R"("b")")})), "[a,b]"},
      {tagged("0.a_type", tensor("[]", "i8")), "type int8"},
      {tagged("4.a_op_dist", "[]"), "type unknown"},
      {tagged("1.a_place", R"([0,0,""])"), "absent"},
  };
  for (const auto& [json, expected] : cases) EXPECT_EQ(describe_attribute(json), expected) << json;
}

TEST(PaddleReader, BothNamesOfAnOverwrittenValueMeanItsLatestContents) {
  EXPECT_EQ(listing({data(1), {"1.reshape_", {1}, {2}}, {"1.squeeze_", {2}, {3}}, {"1.add", {1, 2}, {4}}}),
            "%2 = reshape_(%1); %3 = squeeze_(%2); %4 = add(%3, %3); ");
}

TEST(PaddleReader, KnowsWhichOperandAnOpOverwrites) {
  const std::pair<std::string, std::string> cases[] = {{"1.assign_out_", "%1, %3"}, {"1.where_", "%1, %3"},
                                                       {"1.array_pop", "%3, %2"},   {"1.batch_norm_", "%1, %2"},
                                                       {"3.mine", "%1, %2"},        {"3.mine_", "%1, %2"}};
  for (const auto& [tag, operands] : cases) {
    const std::string text = listing({data(1), data(2), {tag, {1, 2}, {3}}, {"1.add", {1, 2}, {4}}});
    EXPECT_TRUE(text.ends_with("add(" + operands + "); ")) << text;
  }
}

TEST(PaddleReader, AnIfYieldsWhatEitherBranchOverwrites) {
  const std::string inner = region({}, {{"1.increment_", {1}, {3}}, {"2.yield"}});
  const std::string then_branch = region({}, {{"1.if", {2}, {}, {inner, region({}, {{"2.yield"}})}}, {"2.yield"}});
  const std::string else_branch = region({}, {{"1.relu", {1}, {4}}, {"1.relu_", {4}, {5}}, {"2.yield"}});
  EXPECT_EQ(listing({data(1), data(2), {"1.if", {2}, {}, {then_branch, else_branch}}, {"1.abs", {1}, {6}}}),
            "?0 = if(%2) {: ?1 = if(%2) {: %3 = increment_(%1); yield %3} {: yield %1}; yield ?1} "
            "{: %4 = relu(%1); %5 = relu_(%4); yield %1}; %6 = abs(?0); ");
}

TEST(PaddleReader, AWhileCarriesWhatItsBodyOverwrites) {
  const std::string body =
      region({}, {{"1.array_length", {1}, {3}}, {"1.array_write_", {1, 3, 3}, {4}}, {"2.yield", {3}}});
  EXPECT_EQ(listing({data(1), data(2), {"1.while", {2}, {}, {body}}, {"1.array_length", {1}, {5}}}),
            "?0 = while(%2, %1) {?1: %3 = array_length(?1); %4 = array_write_(?1, %3, %3); yield %3, %4}; "
            "%5 = array_length(?0); ");
}

// Whether, once all ops have run, a value's memory may have been written since it was made.
bool ends_stale(const std::vector<Op>& ops, const std::string& value) {
  const auto graph = read_paddle(program(ops));
  core::Aliases aliases(*graph);
  for (const core::NodeId id : graph->regions[core::kMainRegion].nodes) {
    aliases.note_writes(graph->nodes[id]);
    for (const core::ValueId result : graph->nodes[id].results) aliases.note_definition(result);
  }
  return aliases.is_stale(core::find_value(*graph, value));
}

TEST(PaddleReader, AnInPlaceCustomOpMayOverwriteAnyOperand) {
  EXPECT_TRUE(ends_stale({data(1), data(2), {"3.mine_", {1, 2}, {3}}}, "%2"));
  EXPECT_FALSE(ends_stale({data(1), data(2), {"3.mine_", {1, 2}, {3}}}, "%3"));
  EXPECT_FALSE(ends_stale({data(1), data(2), {"3.mine", {1, 2}, {3}}}, "%2"));
}

TEST(PaddleReader, OverwritingABodysArgumentChangesTheInitialValuesElements) {
  const std::string body = region({-1, -2}, {{"1.increment_", {-1}, {6}}, {"2.yield", {6, -1, -2}}});
  const std::vector<Op> ops{data(1), data(2), data(3), {"1.while", {1, 2, 3}, {4, 5}, {body}}};
  EXPECT_TRUE(ends_stale(ops, "%2"));
  EXPECT_FALSE(ends_stale(ops, "%3"));
}

TEST(PaddleReader, AWhileChangesItsCondition) {
  const std::string body = region({}, {{"1.abs", {1}, {2}}, {"2.yield", {2}}});
  EXPECT_TRUE(ends_stale({data(1), {"1.while", {1}, {}, {body}}}, "%1"));
}

// Whether an op still knows the elements that `value` had when it was made.
bool is_read_as_made(const std::vector<Op>& ops, const std::string& value) {
  static const core::RuleTable rules = [] {
    core::RuleTable table;
    load_packs(BUILT_IN_PACKS, table);
    return table;
  }();
  const auto analysis = core::infer(read_paddle(program(ops)), rules, {});
  const core::Value& read = *analysis->values[core::find_value(*analysis->graph, value)];
  return !read.elements.empty() && analysis->algebra.as_constant(read.elements[0].value) == 7;
}

Op seven(int id) {
  return {"1.full_int_array", {}, {id}, {}, {attribute("value", tagged("0.a_array", list({tagged("0.a_i64", "7")})))}};
}

TEST(PaddleReader, WritingAViewOrItsBaseChangesTheOthersElements) {
  const auto survives = [](const std::string& copy, int written, int read) {
    return is_read_as_made({seven(1), {copy, {1}, {2}}, {"1.abs_", {written}, {3}}, {"1.assign", {read}, {4}}}, "%4");
  };
  EXPECT_FALSE(survives("1.share_data", 2, 1));
  EXPECT_FALSE(survives("1.share_data", 1, 2));
  EXPECT_TRUE(survives("1.share_data", 1, 1));
  EXPECT_TRUE(survives("1.assign", 1, 2));
}

TEST(PaddleReader, AnIfsResultIsTheMemoryThatABranchYields) {
  const Op choice{"1.if", {1}, {3}, {region({}, {{"2.yield", {2}}}), region({}, {{"2.yield", {2}}})}};
  EXPECT_TRUE(is_read_as_made({seven(1), seven(2), choice, {"1.assign", {3}, {5}}}, "%5"));
  EXPECT_FALSE(is_read_as_made({seven(1), seven(2), choice, {"1.abs_", {2}, {4}}, {"1.assign", {3}, {5}}}, "%5"));
}

TEST(PaddleReader, ALoopsFirstOpSeesWhatItsLastWroteThroughAView) {
  const auto survives = [](const std::string& copy) {
    const std::string body =
        region({}, {{"1.assign", {2}, {3}}, {copy, {2}, {4}}, {"1.abs_", {4}, {5}}, {"2.yield", {6}}});
    return is_read_as_made(
        {data(1, tensor("[1]", "bool")), data(6, tensor("[1]", "bool")), seven(2), {"1.while", {1}, {}, {body}}}, "%3");
  };
  EXPECT_FALSE(survives("1.share_data"));
  EXPECT_TRUE(survives("1.assign"));
}

TEST(PaddleReader, PushAndPopPassTheStackOn) {
  EXPECT_EQ(listing({data(1),
                     {"2.stack_create", {}, {2, 3, 4}},
                     {"2.tuple_push", {3, 1}},
                     {"2.tuple_pop", {4}, {5}},
                     {"2.has_elements", {2}, {6}}}),
            "%2, %3, %4 = stack_create(); ?0 = tuple_push(%2, %1); %5, ?1 = tuple_pop(?0); %6 = has_elements(?1); ");
}

TEST(PaddleReader, SaysThatAFileCutAnywhereIsTruncated) {
  for (size_t size = 1; size < kReorderedFile.size(); ++size)
    expect_refused(std::string(kReorderedFile.substr(0, size)), "truncated");
}

TEST(PaddleReader, NamesTheCauseOfEachFault) {
  const auto with_attribute = [](const std::string& json) {
    return program({{.tag = "1.op", .attributes = {attribute("axis", json)}}});
  };
  const std::string defines_two = region({}, {{"1.relu", {1}, {2}}, {"2.yield"}});
  const std::pair<std::string, std::string> cases[] = {
      {"", "the file is empty"},
      {"{\n  \"a\": x}", "not valid JSON at line 2, column 8"},
      {R"({"architectures": ["Bert"]})", "JSON, but not a Paddle program"},
      {"[1]", "JSON, but not a Paddle program"},
      {R"({"base_code": {"magic": "pir\u001b"}})", "its magic is 'pir\\x1b'"},
      {R"({"base_code": {"magic": "pir", "version": 4}})", "\"program\" is missing"},
      {file_around(region({}, {}) + "," + region({}, {})), "the program must have one region, not 2"},
      {file_around(R"({"blocks": [{"ops": [3]}]})"), "each item of \"ops\" must be an object"},
      {file_around(R"({"blocks": [{"ops": [{}]}]})"), "op #0: \"#\" is missing"},
      {program({data(1), {"1.relu", {7}, {2}}}), "relu #1: operand %7 is not defined"},
      {program({{"1.relu", {1}, {1}}}), "operand %1 is not defined"},
      {program({data(1), {"1.relu", {1}, {1}}}), "%1 is defined twice"},
      {program({data(1), {"1.if", {1}, {}, {defines_two}}, {"1.abs", {2}, {3}}}), "abs #4: operand %2 is used outside"},
      {program({{"2.yield"}}), "not inside an if or a while"},
      {program({{"1.data", {}, {1}}}), "data #0: attribute 'name' is missing"},
      {program({data(1), {"1.data", {}, {2}, {}, {name_attribute("x1")}}}), "an earlier input is also named 'x1'"},
      {program({data(1, tensor("[1.5]"))}), "must be an integer, not a number"},
      {with_attribute(tagged("0.a_i32", R"("two")")),
       "op #0: attribute 'axis': \"D\" must be an integer, not a string"},
      {with_attribute(tagged("1.a_scalar", "[]")), "\"D\" must have at least 2 items"},
      {with_attribute(R"({"#":"0.a_f32","VD":"big"})"), "'big' is not a number"},
  };
  for (const auto& [file, message] : cases) expect_refused(file, message);
}

TEST(PaddleReader, WarnsOfANewerVersion) {
  const auto graph = read_paddle(file_around(region({}, {}), 5));
  ASSERT_EQ(graph->warnings.size(), 1U);
  EXPECT_NE(graph->warnings[0].find("version 5"), std::string::npos);
}

TEST(PaddleReader, TellsTheReleaseFromTheVersion) {
  for (const auto& [version, release] : {std::pair{1, 3'000'000}, {3, 3'002'000}, {4, 3'003'000}}) {
    const auto graph = read_paddle(file_around(region({}, {}), version));
    ASSERT_EQ(graph->file_attributes.size(), 1U);
    EXPECT_EQ(*graph->file_attributes[0].attribute.integers, release);
  }
}

std::string nested_ifs(size_t depth) {
  std::string inner = region({}, {});
  for (; depth > 1; --depth) inner = region({}, {{"1.if", {1}, {}, {inner}}});
  return program({data(1), {"1.if", {1}, {}, {inner}}});
}

std::string nested_lists(size_t depth) {
  std::string type = tensor();
  for (; depth > 0; --depth) type = tagged("0.t_vec", list({type}));
  return program({data(1, type)});
}

std::string with_rank(size_t rank) { return program({data(1, tensor(list(Texts(rank, "1"))))}); }

TEST(PaddleReader, ReadsUpToEachLimitAndRefusesMore) {
  EXPECT_EQ(read_paddle(nested_ifs(core::kMaxNesting))->nodes.size(), core::kMaxNesting);
  EXPECT_EQ(read_paddle(nested_lists(core::kMaxNesting))->inputs.size(), 1U);
  EXPECT_EQ(read_paddle(with_rank(core::kMaxRank))->values[0].declared->dims.size(), core::kMaxRank);
  const std::pair<std::string, std::string> cases[] = {
      {nested_ifs(core::kMaxNesting + 1), "regions are nested more than 64 deep"},
      {nested_lists(core::kMaxNesting + 1), "a list nesting of 65"},
      {with_rank(core::kMaxRank + 1), "a rank of 65 is over the limit of 64"},
      {program({data(1, tagged("0.t_vec", list(Texts(core::kMaxListLength + 1, "0"))))}), "a list length of 65537"},
      {std::string(100'000, '['), "nested more than 640 levels"},
  };
  for (const auto& [file, message] : cases) expect_refused(file, message, core::Fault::over_limit);
}

}  // namespace
}  // namespace symshape::host::paddle_reader_test
