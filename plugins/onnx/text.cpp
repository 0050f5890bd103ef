// Ops on strings.
#include <algorithm>
#include <utility>

#include "common/cost.hpp"
#include "symshape/rules/broadcast.hpp"
#include "symshape/rules/reshape.hpp"

namespace symshape::onnx_text {
namespace {

void concat(Op& op) {
  op.set_output(0, Value::unranked(DType::string));
  op.set_output(0, broadcast(op, op.input(0).shape(), op.input(1).shape()), DType::string);
}

void regex_full_match(Op& op) { op.set_output(0, op.input(0).like(DType::boolean)); }

// The last axis is as long as the most pieces that any string has.
void split(Op& op) {
  op.set_output(0, Value::unranked(DType::string));
  op.set_optional_output(1, op.input(0).like(DType::int64));
  const int64_t cuts = op.attr("maxsplit").integer(-1);
  const Shape x = op.input(0).shape();
  const Dim pieces = cuts < 0 ? unknown_size() : unknown_size(0, Dim(cuts) + 1);
  op.set_output(0, x + Shape{(product(x) == 0).proved() ? 0 : pieces}, DType::string);
}

// If every word is a stop word, one empty string is left.
void normalizer(Op& op) {
  op.set_output(0, Value::unranked(DType::string));
  const Shape x = op.input(0).with_rank_at_least(1);
  op.require(x.size() == 1 || (x.size() == 2 && x[0] == 1), "the input must be [C] or [1, C]");
  op.require(x[-1] >= 1, "there must be at least one string");
  const bool filters = op.attr("stopwords").present() && !op.attr("stopwords").texts().empty();
  op.set_output(0, filters ? x.with(-1, unknown_size(1, x[-1])) : x, DType::string);
}

// The last axis is as long as the most tokens that any string has.
void tokenizer(Op& op) {
  op.set_output(0, Value::unranked(DType::string));
  const Shape x = op.input(0).with_rank_at_least(1);
  op.require(x.size() <= 2, "the input must be [C] or [N, C]");
  // Without strings there is no further axis.
  if (is_empty(x).proved()) return op.set_output(0, x.with(-1, 0), DType::string);
  if (!is_empty(x).refuted()) leave_open();
  op.set_output(0, x + Shape{unknown_size()}, DType::string);
}

void murmur_hash(Op& op) {
  op.set_output(0, op.input(0).like(op.attr("positive").integer(1) == 1 ? DType::uint32 : DType::int32));
}

// Each row of characters is a word.
void word_conv_embedding(Op& op) {
  const Shape words = op.input(0).with_rank(2), filter = op.input(1).with_rank(4), table = op.input(3).with_rank(2);
  op.require(filter[3] == table[1], "the filter must be as wide as a character's embedding");
  op.require(op.input(2).with_rank(1)[0] == filter[0], "the bias must have one entry for each filter");
  op.require(words[1] >= filter[2], "a word must be at least as long as the filter");
  for (const auto& [name, size] :
       {std::pair{"embedding_size", filter[0]}, {"conv_window_size", filter[2]}, {"char_embedding_size", filter[3]}}) {
    const int64_t stated = op.attr(name).integer(-1);
    if (stated != -1) op.require(size == stated, "the filter must have the sizes that the attributes state");
  }
  op.set_output(0, {words[0], filter[0]}, op.input(1).dtype());
}

void tf_idf(Op& op) {
  op.set_output(0, Value::unranked(DType::float32));
  const Shape x = op.input(0).shape();
  op.require(x.size() <= 2, "the input must be [C] or [N, C]");
  const Integers slots = op.attr("ngram_indexes").integers();
  op.require(!slots.empty(), "ngram_indexes must not be empty");
  const Dim width = Dim(*std::max_element(slots.begin(), slots.end())) + 1;
  op.set_output(0, x.size() == 2 ? Shape{x[0], width} : Shape{width}, DType::float32);
}

}  // namespace

void add_rules(Registry& registry) {
  registry.add("ai.onnx.StringConcat", concat);
  registry.add("ai.onnx.RegexFullMatch", regex_full_match);
  registry.add("ai.onnx.StringSplit", split);
  registry.add("ai.onnx.StringNormalizer", normalizer);
  registry.add("ai.onnx.TfIdfVectorizer", tf_idf);
  registry.add("com.microsoft.Tokenizer", tokenizer);
  registry.add("com.microsoft.MurmurHash3", murmur_hash);
  cost::stated(registry).add("com.microsoft.WordConvEmbedding", word_conv_embedding);
}

}  // namespace symshape::onnx_text
