// The ops of onnxruntime-extensions that onnxruntime_extensions.rules cannot state.
#include <string>

#include "common/cost.hpp"

namespace symshape::stock_extensions {
namespace {

// Each text's tokens are padded to padding_length, or else to the longest.
void byte_pair_tokenizer(Op& op) {
  const int64_t padded = op.attr("padding_length").integer(-1);
  op.require(padded == -1 || padded > 0, "padding_length must be positive, or -1");
  const Shape ids = op.input(0).shape() + Shape{padded == -1 ? unknown_size() : padded};
  op.set_output(0, ids, DType::int64);
  op.set_optional_output(1, ids, DType::int64);
  op.set_optional_output(2, ids + Shape{2}, DType::int64);
}

// One text or a pair, between markers. The kernel applies max_length to a single text only, and only above 2.
void bert_tokenizer(Op& op) {
  const Dim texts = product(op.input(0).shape());
  op.require(texts == 1 || texts == 2, "there must be one text or two");
  const auto longest = static_cast<int32_t>(op.attr("max_length").integer(-1));
  const Dim length = longest > 2 && (texts == 1).proved() ? unknown_size(2, longest) : unknown_size(texts + 1);
  for (const int64_t index : {0, 1, 2}) op.set_output(index, {length}, DType::int64);
  op.set_optional_output(3, {length, 2}, DType::int64);
}

// With use_indices, each row of the second operand is the start and end of one text.
void bert_decoder(Op& op) {
  const Shape ids = op.input(0).shape();
  op.require(ids.size() == 1 || (ids.size() == 2 && ids[0] == 1), "the ids must be [n] or [1, n]");
  if (!op.attr("use_indices").flag(false)) return op.set_output(0, {1}, DType::string);
  const Shape spans = op.input(1).shape();
  const Cond is_empty = product(spans) == 0;
  op.require(is_empty || (spans.size() == 2 && spans[1] == 2), "the positions must be empty or [n, 2]");
  op.set_output(0, {spans.size() == 2 ? select(is_empty, 0, spans[0]) : 0}, DType::string);
  op.require_indices(op.input(1), 0, ids[-1]);
}

void join_strings(Op& op) {
  op.set_output(0, Value::unranked(DType::string));
  op.require(product(op.input(1).shape()) == 1, "there must be one separator");
  op.require(product(op.input(2).shape()) == 1, "there must be one axis");
  const Shape texts = op.input(0).shape();
  if (texts.empty()) return op.set_output(0, {1}, DType::string);
  const int64_t axis = op.input(2).constant();
  op.require(axis >= 0 && axis < texts.size(), "the axis must be from 0 to the last");
  op.set_output(0, texts.size() == 1 ? Shape{1} : texts.without(axis), DType::string);
  op.doubt_unless(product(texts) > 0, "may abort on an empty tensor");
}

// The power spectrum of one signal, which is padded by half a window at each end.
void power_spectrogram(Op& op) {
  const Shape signal = op.input(0).with_rank_at_least(2);
  const Dim points = op.input(1).integer(), hop = op.input(2).integer(), window = product(op.input(3).shape());
  op.require(product(signal) == signal[1], "there must be one signal");
  op.require(op.input(4).integer() == points, "the frame must be as long as the transform");
  op.require(hop > 0, "the hop must be positive");
  const Dim bins = op.attr("onesided").flag(true) ? floor_div(points, 2) + 1 : points;
  op.set_output(0, {1, bins, floor_div(signal[1], hop) + 1}, DType::float32);
  op.doubt_unless(hop <= window && window <= points && window <= signal[1], "may read past the signal or the window");
}

// The library has its tokenizers in two domains.
void add_tokenizer(Registry& registry, const char* type, Rule rule) {
  for (const char* domain : {"ai.onnx.contrib.", "com.microsoft.extensions."}) {
    registry.add((std::string(domain) + type).c_str(), rule);
  }
}

}  // namespace

void add_rules(Registry& registry) {
  for (const char* type : {"GPT2Tokenizer", "CLIPTokenizer", "RobertaTokenizer", "SpmTokenizer"}) {
    add_tokenizer(registry, type, byte_pair_tokenizer);
  }
  add_tokenizer(registry, "BertTokenizer", bert_tokenizer);
  add_tokenizer(registry, "BertTokenizerDecoder", bert_decoder);
  registry.add("ai.onnx.contrib.StringJoin", join_strings);
  cost::stated(registry).add("ai.onnx.contrib.StftNorm", power_spectrogram);
}

}  // namespace symshape::stock_extensions
