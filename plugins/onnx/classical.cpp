// ai.onnx.ml: the features, trees and linear models of classical machine learning. Maps are values of unknown kind.
#include <algorithm>

#include "common/cost.hpp"
#include "common/indexing.hpp"
#include "onnx/operands.hpp"
#include "symshape/pack.hpp"

namespace symshape::onnx_classical {
namespace {

// The length of whichever of these lists the op has.
int64_t entry_count(Op& op, std::initializer_list<const char*> attributes) {
  int64_t count = 0;
  for (const char* name : attributes) count = std::max(count, op.attr(name).raw().count);
  return count;
}

// A vector is one sample.
Dim sample_count(Op& op, const Value& x) {
  if (!x.has_rank()) return unknown_size();
  op.require(x.rank() == 1 || x.rank() == 2, "the input must be [C] or [N, C]");
  return x.rank() == 1 ? 1 : x.shape()[0];
}

// The length of each sample.
Dim feature_count(Op& op) { return op.input(0).has_rank() ? op.input(0).shape()[-1] : unknown_size(); }

void same_type(Op& op) { op.set_output(0, op.input(0).like()); }

void to_float(Op& op) { op.set_output(0, op.input(0).like(DType::float32)); }

void imputer(Op& op) {
  same_type(op);
  op.require(op.input(0).rank() >= 1, "the input must not be a scalar");
}

void normalizer(Op& op) {
  to_float(op);
  sample_count(op, op.input(0));
}

void scaler(Op& op) {
  to_float(op);
  const Shape x = op.input(0).with_rank_at_least(1);
  const int64_t scales = entry_count(op, {"scale"});
  op.require(scales <= 1 || x[x.size() == 1 ? 0 : 1] == scales, "there must be one scale, or one for each feature");
}

// Strings become integers, and integers strings.
void category_mapper(Op& op) {
  const DType from = op.input(0).dtype();
  op.set_output(0, op.input(0).like(from == DType::unknown  ? from
                                    : from == DType::string ? DType::int64
                                                            : DType::string));
}

void label_encoder(Op& op) {
  if (op.version() < 2) return category_mapper(op);
  const Attribute tensor = op.attr("values_tensor");
  DType dtype = DType::float32;
  if (op.attr("values_strings").present()) dtype = DType::string;
  if (op.attr("values_int64s").present()) dtype = DType::int64;
  op.set_output(0, op.input(0).like(tensor.present() ? tensor.value().dtype() : dtype));
}

void one_hot_encoder(Op& op) {
  op.set_output(0, Value::unranked(DType::float32));
  op.set_output(0, op.input(0).shape() + Shape{entry_count(op, {"cats_int64s", "cats_strings"})}, DType::float32);
}

// ONNX Runtime makes a row of a vector's features, where the standard keeps its rank.
void array_feature_extractor(Op& op) {
  const Value x = op.input(0);
  op.set_output(0, Value::unranked(x.dtype()));
  const Dim picked = product(op.input(1).shape());
  op.require(picked >= 1, "there must be at least one index");
  moving::require_indices(op, 1, {x.with_rank_at_least(1)[-1]}, false, moving::Negatives::refused);
  op.set_output(0, x.with_rank_at_least(1).size() == 1 ? Shape{1, picked} : x.shape().with(-1, picked), x.dtype());
}

void feature_vectorizer(Op& op) {
  const Integers widths = op.attr("inputdimensions").integers();
  op.require(widths.size() == op.input_count(), "inputdimensions must have an entry for each input");
  Dim total = 0;
  for (const int64_t width : widths) total += width;
  const auto rows = [](const Value& x) { return x.rank() == 1 ? 1 : x.shape()[0]; };
  for (const Value& x : op.inputs(1))
    op.require(rows(x) == rows(op.input(0)), "the inputs must have the same batch size");
  op.set_output(0, {rows(op.input(0)), total}, DType::float32);
  onnx::doubt_if_empty(op, {rows(op.input(0))});
}

void dict_vectorizer(Op& op) {
  op.set_output(0, {1, entry_count(op, {"int64_vocabulary", "string_vocabulary"})}, DType::unknown);
}

void cast_map(Op& op) {
  const std::string_view to = op.attr("cast_to").text("TO_FLOAT");
  const DType dtype = to == "TO_FLOAT" ? DType::float32 : to == "TO_INT64" ? DType::int64 : DType::string;
  const bool dense = op.attr("map_form").text("DENSE") == "DENSE";
  op.set_output(0, {1, dense ? unknown_size() : op.attr("max_map").integer(1)}, dtype);
}

int64_t class_count(Op& op) {
  return entry_count(op, {"classlabels_ints", "classlabels_int64s", "classlabels_strings"});
}

void zip_map(Op& op) {
  const Dim samples = sample_count(op, op.input(0));
  op.require(feature_count(op) == class_count(op), "there must be a label for each column");
  op.set_output(0, Value::pattern_list(samples, Value::unknown()));
}

void classify(Op& op, Dim scores) {
  const Dim samples = sample_count(op, op.input(0));
  op.set_optional_output(0, {samples}, entry_count(op, {"classlabels_strings"}) > 0 ? DType::string : DType::int64);
  op.set_optional_output(1, {samples, scores}, DType::float32);
}

void require_tree_features(Op& op) {
  const Integers ids = op.attr("nodes_featureids").integers({});
  // The older ops list their leaves among the nodes.
  const Attribute listed = op.attr("nodes_modes");
  const List<std::string_view> modes =
      listed.raw().kind == SYMSHAPE_ATTRIBUTE_TEXTS ? listed.texts() : List<std::string_view>();
  int64_t last = -1;
  for (int64_t node = 0; node < ids.size(); ++node) {
    if (node >= modes.size() || modes[node] != "LEAF") last = std::max(last, ids[node]);
  }
  op.require(feature_count(op) > last, "the input must have each feature that a tree tests");
}

void require_coefficients(Op& op, Dim lines) {
  op.require(lines * feature_count(op) <= entry_count(op, {"coefficients"}),
             "there must be a coefficient for each feature");
  if (op.wants_cost()) op.set_cost(sample_count(op, op.input(0)) * lines * feature_count(op));
}

// A machine without support vectors is linear, with so many lines.
void require_svm_features(Op& op, Dim vectors, Dim lines) {
  const int64_t weights = entry_count(op, {vectors.is(0) ? "coefficients" : "support_vectors"});
  op.require(feature_count(op) == floor_div(weights, vectors.is(0) ? lines : vectors),
             "the input must have as many features as the machine");
}

void tree_classifier(Op& op) {
  classify(op, class_count(op));
  require_tree_features(op);
}

// One line between two classes scores both.
void linear_classifier(Op& op) {
  const int64_t lines = entry_count(op, {"intercepts"});
  classify(op, lines == 0 || (lines == 1 && class_count(op) == 2) ? class_count(op) : lines);
  require_coefficients(op, lines);
}

// Support vectors without probabilities score each pair of classes.
void svm_classifier(Op& op) {
  const Dim classes = class_count(op);
  Dim vectors = 0;
  for (const int64_t count : op.attr("vectors_per_class").integers({})) vectors += count;
  const bool pairs = !vectors.is(0) && entry_count(op, {"prob_a"}) == 0;
  classify(op, pairs ? max(floor_div(classes * (classes - 1), 2), 2) : classes);
  require_svm_features(op, vectors, classes);
}

void regress(Op& op, Dim targets, DType dtype) { op.set_output(0, {sample_count(op, op.input(0)), targets}, dtype); }

void linear_regressor(Op& op) {
  const int64_t targets = op.attr("targets").integer(1);
  regress(op, targets, DType::float32);
  require_coefficients(op, targets);
}

void svm_regressor(Op& op) {
  regress(op, 1, DType::float32);
  require_svm_features(op, op.attr("n_supports").integer(0), 1);
}

// TreeEnsemble replaced TreeEnsembleRegressor, and keeps the input's dtype.
template <bool keeps_dtype>
void tree_regressor(Op& op) {
  regress(op, op.attr("n_targets").integer(), keeps_dtype ? op.input(0).dtype() : DType::float32);
  require_tree_features(op);
}

}  // namespace

void add_rules(Registry& registry) {
  Registry with_products = cost::stated(registry);
  registry.add("ai.onnx.ml.Binarizer", same_type);
  registry.add("ai.onnx.ml.Imputer", imputer);
  registry.add("ai.onnx.ml.Normalizer", normalizer);
  registry.add("ai.onnx.ml.Scaler", scaler);
  registry.add("ai.onnx.ml.CategoryMapper", category_mapper);
  registry.add("ai.onnx.ml.LabelEncoder", label_encoder);
  registry.add("ai.onnx.ml.OneHotEncoder", one_hot_encoder);
  registry.add("ai.onnx.ml.ArrayFeatureExtractor", array_feature_extractor);
  registry.add("ai.onnx.ml.FeatureVectorizer", feature_vectorizer);
  registry.add("ai.onnx.ml.DictVectorizer", dict_vectorizer);
  registry.add("ai.onnx.ml.CastMap", cast_map);
  registry.add("ai.onnx.ml.ZipMap", zip_map);
  registry.add("ai.onnx.ml.TreeEnsembleClassifier", tree_classifier);
  with_products.add("ai.onnx.ml.LinearClassifier", linear_classifier);
  with_products.add("ai.onnx.ml.SVMClassifier", svm_classifier);
  with_products.add("ai.onnx.ml.LinearRegressor", linear_regressor);
  with_products.add("ai.onnx.ml.SVMRegressor", svm_regressor);
  registry.add("ai.onnx.ml.TreeEnsembleRegressor", tree_regressor<false>);
  registry.add("ai.onnx.ml.TreeEnsemble", tree_regressor<true>);
}

}  // namespace symshape::onnx_classical
