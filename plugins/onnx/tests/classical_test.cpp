#include "symshape/testing.hpp"

namespace symshape::onnx_classical_test {
namespace {

using testing::GraphCase;
using testing::OpCase;

GraphCase ml(const std::string& op, const testing::Texts& operands = "float64[N, C]") {
  return OpCase("ai.onnx.ml." + op, operands);
}

TEST(OnnxMl, EncodesEachElement) {
  for (const char* op : {"Binarizer", "Imputer"}) ml(op).gives("float64[N, C]");
  ml("Normalizer").gives("float32[N, C]");
  ml("Scaler").attr("scale", {0.5, 0.5}).gives("float32[N, C]").needs_only("C == 2");
  ml("CategoryMapper", "string[N]").gives("int64[N]");
  ml("LabelEncoder", "int64[N]").version(1).gives("string[N]");
  ml("LabelEncoder", "int64[N]").attr("values_int64s", {1}).gives("int64[N]");
  ml("LabelEncoder", "string[N]").attr("values_floats", {0.5}).gives("float32[N]");
  ml("LabelEncoder", "string[N]").value_attr("values_tensor", "int16[1]").gives("int16[N]");
  ml("OneHotEncoder", "string[N, 1]").attr("cats_strings", {"a", "b"}).gives("float32[N, 1, 2]").cross_check();
}

TEST(OnnxMl, GathersFeatures) {
  ml("ArrayFeatureExtractor", {"int64[N, C]", "int64[A, B]"}).gives("int64[N, A*B]").cross_check();
  ml("ArrayFeatureExtractor", {"int64[C]", "int64[A]"}).gives("int64[1, A]");
  ml("ArrayFeatureExtractor", {"int64[C]", "int64[0]"}).fails("at least one index");
  ml("FeatureVectorizer", {"int64[N, 2]", "int64[M, 3]"})
      .attr("inputdimensions", {2, 3})
      .gives("float32[N, 5]")
      .needs_only("N == M");
  ml("FeatureVectorizer").attr("inputdimensions", {2, 3}).fails("an entry for each input");
  ml("DictVectorizer", "unknown").attr("string_vocabulary", {"a", "b"}).gives("unknown[1, 2]");
  ml("CastMap", "unknown")
      .attr("map_form", "SPARSE")
      .attr("max_map", 7)
      .attr("cast_to", "TO_INT64")
      .gives("int64[1, 7]");
  ml("ZipMap").attr("classlabels_int64s", {0, 1}).gives("N x unknown").needs_only("C == 2");
}

TEST(OnnxMl, Predicts) {
  const std::initializer_list<testing::Literal> four = {0.5, 0.5, 0.5, 0.5};
  ml("TreeEnsembleClassifier")
      .attr("classlabels_strings", {"a", "b", "c"})
      .attr("nodes_featureids", {2, 9})
      .attr("nodes_modes", {"BRANCH_LT", "LEAF"})
      .gives({"string[N]", "float32[N, 3]"})
      .needs_only("C >= 3")
      .cross_check();
  ml("LinearClassifier")
      .attr("classlabels_ints", {0, 1})
      .attr("intercepts", {0.5})
      .attr("coefficients", four)
      .gives({"int64[N]", "float32[N, 2]"})
      .needs_only("C <= 4");
  ml("SVMClassifier")
      .attr("classlabels_ints", {0, 1, 2, 3})
      .attr("vectors_per_class", {1, 1, 1, 1})
      .attr("support_vectors", four)
      .gives({"int64[N]", "float32[N, 6]"})
      .needs_only("C == 1")
      .attr("prob_a", {0.5})
      .gives({"int64[N]", "float32[N, 4]"});
  ml("LinearRegressor", "float32[C]")
      .attr("targets", 2)
      .attr("coefficients", four)
      .gives("float32[1, 2]")
      .needs_only("C <= 2");
  ml("SVMRegressor").attr("coefficients", four).gives("float32[N, 1]").needs_only("C == 4");
  ml("SVMRegressor", "float32[N, 1, C]").fails("[C] or [N, C]");
  ml("TreeEnsembleRegressor").attr("n_targets", 3).gives("float32[N, 3]");
  ml("TreeEnsemble").attr("n_targets", 3).attr("nodes_featureids", {4}).gives("float64[N, 3]").needs_only("C >= 5");
}

TEST(OnnxText, KeepsOrOpensShapes) {
  OpCase("ai.onnx.StringConcat", {"string[N, 1]", "string[M]"}).gives("string[N, M]").cross_check();
  OpCase("ai.onnx.RegexFullMatch", "string[N]").gives("bool[N]");
  OpCase("ai.onnx.StringSplit", "string[N]")
      .attr("maxsplit", 2)
      .gives({"string[N, k]", "int64[N]"})
      .bounds("k", "0", "3");
  OpCase("ai.onnx.StringSplit", "string[0]").gives("string[0, 0]");
  OpCase("ai.onnx.StringNormalizer", "string[B, N]").gives("string[1, N]").needs_only("B == 1");
  OpCase("ai.onnx.StringNormalizer", "string[N]").attr("stopwords", {"a"}).gives("string[k]").bounds("k", "1", "N");
  OpCase("ai.onnx.TfIdfVectorizer", "int64[N, C]").attr("ngram_indexes", {4, 0}).gives("float32[N, 5]").cross_check();
  OpCase("ai.onnx.TfIdfVectorizer", "int64[1, N, C]").fails("[C] or [N, C]");
}

TEST(OnnxTraining, UpdatesTensorsAndStates) {
  const std::string domain = "ai.onnx.preview.training.";
  for (const char* op : {"Adagrad", "Momentum"}) {
    OpCase(domain + op,
           {"float32[]", "int64[]", "float32[A]", "float32[B]", "float32[A]", "float32[B]", "float32[A]", "float32[B]"})
        .gives({"float32[A]", "float32[B]", "float32[A]", "float32[B]"});
  }
  OpCase(domain + "Adam", {"float32[]", "int64[]", "float32[A]", "float32[A]", "float32[A]", "float32[A]"})
      .gives({"float32[A]", "float32[A]", "float32[A]"});
  OpCase(domain + "Adam", {"float32[]", "int64[]", "float32[A]"}).fails("its gradient and its states");
  OpCase(domain + "Gradient", {"float32[A]", "float32[B]", "int64[C]"}).gives({"float32[A]", "float32[B]"});
}

}  // namespace
}  // namespace symshape::onnx_classical_test
