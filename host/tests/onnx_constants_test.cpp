// The ONNX reader on tensors, attributes and external data.
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "host/tests/onnx_reading.hpp"

namespace symshape::onnx_writer {
namespace {

std::string spell_constant(const Bytes& graph_field) {
  const auto graph = read(model(graph_field));
  return spell(graph->values[graph->constants.at(0)].declared);
}

TEST(OnnxConstants, EveryEncodingGivesItsElements) {
  struct Case {
    symshape_dtype dtype;
    int64_t count;
    Bytes data;
    const char* elements;
  };
  const auto bytes = [](const std::vector<uint8_t>& items) { return field(9, raw(items)); };
  const Case cases[] = {
      {SYMSHAPE_INT64, 2, field(9, raw<int64_t>({-1, INT64_MAX})), "=-1,9223372036854775807"},
      {SYMSHAPE_INT64, 3, packed_field(7, {-1, 2}) + number_field(7, 3), "=-1,2,3"},
      {SYMSHAPE_INT32, 2, field(9, raw<int32_t>({-5, 7})), "=-5,7"},
      {SYMSHAPE_INT32, 2, packed_field(5, {-5, 7}), "=-5,7"},
      {SYMSHAPE_INT16, 1, packed_field(5, {-300}), "=-300"},
      {SYMSHAPE_UINT16, 1, bytes({255, 255}), "=65535"},
      {SYMSHAPE_INT8, 2, bytes({255, 1}), "=-1,1"},
      {SYMSHAPE_UINT8, 1, packed_field(5, {255}), "=255"},
      {SYMSHAPE_BOOL, 2, bytes({0, 2}), "=0,1"},
      {SYMSHAPE_UINT32, 1, packed_field(11, {4'000'000'000}), "=4000000000"},
      {SYMSHAPE_UINT64, 1, number_field(11, 9), "=9"},
      {SYMSHAPE_UINT64, 2, packed_field(11, {1, -1}), ""},
      {SYMSHAPE_INT4, 3, bytes({0x7f, 0x08}), "=-1,7,-8"},
      {SYMSHAPE_UINT4, 3, packed_field(5, {0x7f, 0x08}), "=15,7,8"},
      {SYMSHAPE_INT2, 4, bytes({0b11100100}), "=0,1,-2,-1"},
      {SYMSHAPE_FLOAT32, 1, field(9, raw<float>({0.5})), "=0.5"},
      {SYMSHAPE_FLOAT32, 3, field(4, raw<float>({0.5, 2})) + float_field(4, -3), "=0.5,2,-3"},
      {SYMSHAPE_FLOAT64, 2, field(10, raw<double>({0.25})) + varint(10 * 8 + 1) + raw<double>({8}), "=0.25,8"},
      {SYMSHAPE_FLOAT16, 5, packed_field(5, {0x3e00, 0xc000, 1, 0x7c00, 0x7e00}), "=1.5,-2,5.96046e-08,inf,nan"},
      {SYMSHAPE_BFLOAT16, 1, bytes({0x20, 0x40}), "=2.5"},
      {SYMSHAPE_FLOAT8_E4M3FN, 2, bytes({0x7e, 0x7f}), "=448,nan"},
      {SYMSHAPE_FLOAT8_E4M3FNUZ, 2, bytes({0x7f, 0x80}), "=240,nan"},
      {SYMSHAPE_FLOAT8_E5M2, 2, bytes({0x7b, 0xfc}), "=57344,-inf"},
      {SYMSHAPE_FLOAT8_E5M2FNUZ, 1, bytes({0x7f}), "=57344"},
      {SYMSHAPE_FLOAT8_E8M0FNU, 1, bytes({128}), "=2"},
      {SYMSHAPE_FLOAT4_E2M1FN, 2, bytes({0x97}), "=6,-0.5"},
      {SYMSHAPE_STRING, 1, field(6, "text"), ""},
      {SYMSHAPE_INT64, 0, "", ""},
      {SYMSHAPE_INT64, 2, "", ""},
      {SYMSHAPE_FLOAT32, 65, field(9, Bytes(260, 0)), ""},
      {SYMSHAPE_INT8, 1025, field(9, Bytes(1025, 0)), ""},
  };
  for (const Case& test : cases) {
    EXPECT_EQ(spell_constant(initializer(tensor("c", test.dtype, {test.count}, test.data))),
              symshape_dtype_describe(test.dtype).name + ("[" + std::to_string(test.count) + "]") + test.elements);
  }
  EXPECT_EQ(spell_constant(initializer(tensor("c", SYMSHAPE_INT64, {}, number_field(7, 4)))), "int64[]=4");
  EXPECT_EQ(spell_constant(initializer(tensor("c", 99, {}, packed_field(1, {1LL << 62, 4})))),
            "unknown[4611686018427387904,4]");
}

Bytes sparse_2x2(const Numbers& values, const Numbers& index_dims, const Numbers& indices) {
  return field(15, field(1, int64_vector("s", values)) +
                       field(2, tensor("", SYMSHAPE_INT64, index_dims, packed_field(7, indices))) +
                       number_fields(3, {2, 2}));
}

TEST(OnnxConstants, ASparseInitializerIsADenseTensor) {
  EXPECT_EQ(spell_constant(sparse_2x2({5, 6}, {2}, {1, 2})), "int64[2,2]=0,5,6,0");
  EXPECT_EQ(spell_constant(sparse_2x2({5, 6}, {2, 2}, {0, 1, 1, 1})), "int64[2,2]=0,5,0,6");
  EXPECT_EQ(spell_constant(sparse_2x2({}, {0}, {})), "int64[2,2]=0");
}

TEST(OnnxConstants, MalformedTensorsAreRefused) {
  EXPECT_EQ(refusal(model(initializer(tensor("c", SYMSHAPE_INT64, {2}, number_field(7, 1))))),
            "the tensor 'c' holds 8 bytes of data, but its shape and dtype need 16");
  EXPECT_EQ(refusal(model(initializer(tensor("c", SYMSHAPE_INT64, {-2})))),
            "the tensor 'c' has the negative dimension -2");
  EXPECT_EQ(refusal(model(sparse_2x2({5}, {1}, {4}))), "the tensor 's' has a sparse index outside its shape");
  EXPECT_EQ(refusal(model(sparse_2x2({5}, {3}, {0, 0, 0}))),
            "the tensor 's' has sparse indices that do not match its values");
}

TEST(OnnxConstants, LargeWeightsAreNeverTouched) {
  const auto page = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  const Bytes weights(3 * page, 0);
  const auto count = static_cast<int64_t>(weights.size() / 4);
  for (const int data_field : {9, 4}) {
    const Bytes bytes = model(initializer(tensor("w", SYMSHAPE_FLOAT32, {count}, field(data_field, weights))));
    char* pages = static_cast<char*>(mmap(nullptr, 4 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0));
    bytes.copy(pages, bytes.size());
    ASSERT_EQ(mprotect(pages + page, 2 * page, PROT_NONE), 0);
    const auto graph = host::read_onnx({pages, bytes.size()}, "");
    munmap(pages, 4 * page);
    EXPECT_EQ(graph->values[0].name, "w");
    EXPECT_EQ(graph->values[0].declared->dims[0].size, count);
  }
}

TEST(OnnxConstants, ExternalDataIsReadOnlyFromInsideTheFolder) {
  namespace fs = std::filesystem;
  const fs::path root = fs::path(::testing::TempDir()) / ("symshape_external_" + std::to_string(getpid()));
  fs::create_directories(root / "model" / "sub");
  for (const char* name : {"model/sub/in.bin", "model.bin"}) std::ofstream(root / name) << raw<int64_t>({1, 2, 3});
  fs::create_symlink(root / "model.bin", root / "model" / "link.bin");
  ASSERT_EQ(mkfifo((root / "model" / "pipe").c_str(), 0600), 0);

  const auto outcome = [&](const Bytes& place) {
    const auto graph = host::read_onnx(model(initializer(tensor("a", SYMSHAPE_INT64, {2}, place)) +
                                             initializer(tensor("b", SYMSHAPE_INT64, {2}, place))),
                                       root / "model" / "model.onnx");
    EXPECT_LE(graph->warnings.size(), 1);
    if (graph->warnings.empty()) return spell(graph->values[1].declared);
    EXPECT_EQ(spell(graph->values[1].declared), "int64[2]");
    const size_t start = graph->warnings[0].rfind("' ") + 2;
    return graph->warnings[0].substr(start, graph->warnings[0].rfind(',') - start);
  };
  EXPECT_EQ(outcome(stored_in("sub/in.bin") + external_entry("offset", "8") + external_entry("length", "16")),
            "int64[2]=2,3");
  EXPECT_EQ(outcome(stored_in("sub/in.bin") + external_entry("offset", "16")),
            "does not hold the bytes that the model says");
  for (const char* location : {"absent.bin", "pipe", "sub"}) EXPECT_EQ(outcome(stored_in(location)), "is missing");
  for (const std::string& location : Names{"../model.bin", "link.bin", root / "model.bin"}) {
    EXPECT_EQ(outcome(stored_in(location)), "is outside the model's folder");
  }
  // As in Hugging Face's cache, where the model is a link too.
  std::ofstream(root / "blob") << "the model";
  fs::create_symlink(root / "blob", root / "model" / "model.onnx");
  EXPECT_EQ(outcome(stored_in("link.bin")), "int64[2]=1,2");
  fs::remove_all(root);

  EXPECT_TRUE(read(model(initializer(tensor("w", SYMSHAPE_FLOAT32, {1000}, stored_in("absent")))))->warnings.empty());
  EXPECT_EQ(read(model(initializer(tensor("w", SYMSHAPE_FLOAT32, {1}, stored_in("a")))))->warnings.size(), 1);
  EXPECT_EQ(
      refusal(model(initializer(tensor("w", SYMSHAPE_INT8, {1}, stored_in("a") + external_entry("offset", "x"))))),
      "a tensor's external data has the offset 'x', which is not a number of bytes");
}

TEST(OnnxAttributes, EachKindIsRead) {
  const auto graph = read(model(node(
      "Op", {}, {},
      int_attribute("i", -3) + attribute("zero", 2, "") + attribute("f", 1, float_field(2, 0.5)) +
          attribute("s", 3, field(4, "text")) + attribute("ints", 7, packed_field(8, {1, 2}) + number_field(8, 3)) +
          attribute("floats", 6, field(7, raw<float>({1.5})) + float_field(7, 2)) +
          attribute("texts", 8, fields(9, {"a", "bc"})) + attribute("none", 6, "") +
          attribute("t", 4, field(5, int64_vector("", {4}))) + attribute("type", 13, field(14, tensor_type({"N"}))) +
          field(5, field(1, "untyped") + number_field(8, 9)))));
  const auto all = graph->nodes[0].attributes;
  std::vector<std::pair<int, int>> kinds;
  for (const core::Attribute& each : all) kinds.emplace_back(each.kind, each.count);
  ASSERT_EQ(kinds, (decltype(kinds){{SYMSHAPE_ATTRIBUTE_INTEGER, 1},
                                    {SYMSHAPE_ATTRIBUTE_INTEGER, 1},
                                    {SYMSHAPE_ATTRIBUTE_REAL, 1},
                                    {SYMSHAPE_ATTRIBUTE_TEXT, 1},
                                    {SYMSHAPE_ATTRIBUTE_INTEGERS, 3},
                                    {SYMSHAPE_ATTRIBUTE_REALS, 2},
                                    {SYMSHAPE_ATTRIBUTE_TEXTS, 2},
                                    {SYMSHAPE_ATTRIBUTE_INTEGERS, 0},
                                    {SYMSHAPE_ATTRIBUTE_VALUE, 1},
                                    {SYMSHAPE_ATTRIBUTE_VALUE, 1},
                                    {SYMSHAPE_ATTRIBUTE_INTEGERS, 1}}));
  EXPECT_EQ(*all[0].integers, -3);
  EXPECT_EQ(*all[1].integers, 0);
  EXPECT_EQ(*all[2].reals, 0.5);
  EXPECT_EQ(std::string_view(all[3].texts->data, all[3].texts->size), "text");
  EXPECT_EQ(all[4].integers[2], 3);
  EXPECT_EQ(all[5].reals[0], 1.5);
  EXPECT_EQ(all[6].texts[1].size, 2);
  EXPECT_EQ(spell(all[8].value), "int64[1]=4");
  EXPECT_EQ(spell(all[9].value), "float32[N]");
}

}  // namespace
}  // namespace symshape::onnx_writer
