// Finding and loading models and packs.
#include "tests/cli/cli_test.hpp"

namespace symshape::cli_tests {
namespace {

constexpr const char* kEmptyProgram = R"({"program": {"regions": [{"#": "region_0", "blocks": [
  {"#": "block_0", "args": [], "ops": []}]}]}, "base_code": {"magic": "pir", "version": 4, "trainable": false}})";

TEST_F(Cli, SaysWhyAFileCannotBeRead) {
  expect_error("symshape infer absent.onnx", {"'absent.onnx'", "No such file"});
  expect_error("symshape infer ''", {"No such file"});
  expect_error(": >empty; symshape infer empty", {"'empty'", "it is empty"});
  expect_error("mkfifo pipe; symshape infer pipe", {"not a regular file"});
  expect_error("truncate -s 5G huge; symshape infer huge", {"limit of 4 GiB"});
  expect_error("head -c 40 halve.onnx >cut.onnx; symshape infer cut.onnx", {"'cut.onnx'", "truncated"});
  expect_error("echo '{\"layers\": 12}' >config.json; symshape infer config.json",
               {"'config.json'", "not a Paddle program"});
}

TEST_F(Cli, ReadsAFolderThatHoldsOneModel) {
  write("\xe6\xa8\xa1 \xe5\x9e\x8b/inference.json", kEmptyProgram);
  write("\xe6\xa8\xa1 \xe5\x9e\x8b/config.json", "{}");
  EXPECT_EQ(output_of("symshape infer */"), output_of("symshape infer */inference.json"));

  write("two/a.json", kEmptyProgram);
  write("two/b.onnx", read("halve.onnx"));
  expect_error("symshape infer two", {"2 models", "two/a.json", "two/b.onnx"});
  expect_error("mkdir none; symshape infer none", {"holds no .onnx file"});
  write("old/inference.pdmodel", field(1, number_field(1, 0) + number_field(2, -1)));
  expect_error("symshape infer old", {"inference.pdmodel", "has no ops"});
  write("older/__model__", read("old/inference.pdmodel"));
  expect_error("symshape infer older", {"__model__", "has no ops"});
  write("old/other.pdmodel", "");
  expect_error("symshape infer old", {"2 models"});
}

TEST_F(Cli, EachPackThatCannotLoadSaysWhy) {
  expect_error("symshape ops --pack absent.so", {"'absent.so'", "No such file"});
  expect_error("mkdir none; symshape ops --pack none", {"holds no *.so"});
  expect_error("mkfifo pipe; symshape ops --pack pipe", {"not a regular file"});
  expect_error("symshape ops --pack halve.onnx", {"halve.onnx", "invalid ELF header"});
  expect_error("symshape ops --pack \"$PACKS/pack_no_descriptor.so\"", {"not a pack", "symshape_pack_descriptor"});
  expect_error("symshape ops --pack \"$PACKS/pack_missing_symbol.so\"", {"function_of_an_absent_library"});
  expect_error("symshape ops --pack \"$PACKS/pack_newer_abi.so\"", {"pack_newer_abi.so", "99", "has version 2"});
  expect_error("symshape ops --pack \"$PACKS/pack_refuses.so\"", {"'unloadable'", "its licence file is absent"});
  expect_error("symshape ops --pack \"$PACKS/pack_clashes.so\"", {"sample.Halve", "'unloadable'", "'sample'"});
}

TEST_F(Cli, LoadsPacksOnlyFromWhereItIsTold) {
  const std::string here = "cp \"$PACKS/sample_pack.so\" .; ";
  EXPECT_FALSE(contains(output_of(here + "SYMSHAPE_PACK_PATH=: symshape ops"), "sample.Halve"));
  expect_error("SYMSHAPE_PACK_PATH=. symshape ops", {"SYMSHAPE_PACK_PATH", "absolute"});
  for (const char* command :
       {"SYMSHAPE_PACK_PATH= symshape ops --pack sample_pack.so", "SYMSHAPE_PACK_PATH= symshape ops --pack .",
        "SYMSHAPE_PACK_PATH=\":$PWD:$PWD\" symshape ops"}) {
    EXPECT_PRED2(contains, output_of(command), "sample.Halve");
  }
}

TEST_F(Cli, FindsTheBuiltInPacksBesideTheLibrary) {
  const std::string moved =
      "export LD_LIBRARY_PATH=lib SYMSHAPE_PACK_PATH=; mkdir -p lib; cp '" SYMSHAPE_LIBRARY "' lib; ";
  expect_error(moved + "symshape ops", {"lib/symshape/packs", "No such file"});
  EXPECT_PRED2(
      contains,
      output_of(moved + "mkdir -p lib/symshape/packs; cp \"$PACKS/sample_pack.so\" lib/symshape/packs; symshape ops"),
      "sample.Halve");
}

}  // namespace
}  // namespace symshape::cli_tests
