// Ops that quantize, dequantize, pack and unpack.
#include <array>
#include <bit>

#include "common/expect.hpp"
#include "common/indexing.hpp"
#include "symshape/rules/axes.hpp"
#include "symshape/rules/broadcast.hpp"

namespace symshape::onnx_quantization {
namespace {

// There is one scale for the tensor, for each index along an axis, or for each block along it.
void require_scales(Op& op) {
  const Shape scale = op.input(1).shape();
  const int64_t axis = op.attr("axis").integer(1), block = op.attr("block_size").integer(0);
  op.require(block >= 0, "block_size must not be negative");
  if (const Value zero_point = op.input(2); zero_point.has_rank()) {
    constexpr const char* kAlike = "the zero point must have the scale's shape";
    if (zero_point.rank() <= 1 && scale.size() <= 1) {
      op.require(product(zero_point.shape()) == product(scale), kAlike);
    } else {
      require_same_shape(op, zero_point.shape(), scale, kAlike);
    }
  }
  if (block > 0 && scale.size() <= 1) op.require(product(scale) != 1, "with a single scale, block_size must be 0");
  if (scale.empty()) return;
  const Shape x = op.input(0).shape();
  if (block > 0) {
    require_same_shape(op, scale, x.with(axis, ceil_div(x[axis], block)), "there must be a scale for each block");
    return;
  }
  op.require(scale.size() == 1, "without blocks the scale must be a scalar or a vector");
  const bool has_axis = axis >= -x.size() && axis < x.size();
  op.require(scale[0] == 1 || (has_axis ? scale[0] == x[axis] : Cond(false)),
             "there must be one scale, or one for each index along the axis");
}

void convert(Op& op, DType by_default) {
  const Attribute dtype = op.attr("output_dtype");
  op.set_output(0, op.input(0).like(dtype.integer(0) != 0 ? dtype.dtype() : by_default));
  require_scales(op);
}

void quantize_linear(Op& op) { convert(op, op.input(2).present() ? op.input(2).dtype() : DType::uint8); }

void dequantize_linear(Op& op) { convert(op, op.input(1).dtype()); }

void dynamic_quantize_linear(Op& op) {
  op.set_output(0, op.input(0).like(DType::uint8));
  op.set_optional_output(1, {}, DType::float32);
  op.set_optional_output(2, {}, DType::uint8);
}

struct PackedFormat {
  std::string_view name;
  int64_t block_elements;
  int64_t block_bytes;
};

constexpr std::array<PackedFormat, 27> kPackedFormats{{
    {"gguf:q4_0", 32, 18},     {"gguf:q4_1", 32, 20},    {"gguf:q5_0", 32, 22},     {"gguf:q5_1", 32, 24},
    {"gguf:q8_0", 32, 34},     {"gguf:q8_1", 32, 36},    {"gguf:q2_k", 256, 84},    {"gguf:q3_k", 256, 110},
    {"gguf:q4_k", 256, 144},   {"gguf:q5_k", 256, 176},  {"gguf:q6_k", 256, 210},   {"gguf:q8_k", 256, 292},
    {"gguf:iq2_xxs", 256, 66}, {"gguf:iq2_xs", 256, 74}, {"gguf:iq3_xxs", 256, 98}, {"gguf:iq1_s", 256, 50},
    {"gguf:iq4_nl", 32, 18},   {"gguf:iq3_s", 256, 110}, {"gguf:iq2_s", 256, 82},   {"gguf:iq4_xs", 256, 136},
    {"gguf:iq1_m", 256, 56},   {"gguf:tq1_0", 256, 54},  {"gguf:tq2_0", 256, 66},   {"gguf:mxfp4", 32, 17},
    {"gguf:nvfp4", 64, 36},    {"gguf:q1_0", 128, 18},   {"gguf:q2_0", 64, 18},
}};

void dequantize_packed(Op& op) {
  const Shape shape = to_shape(op.attr("shape").integers());
  const Dim bytes = op.input(0).with_rank(1)[0];
  op.set_output(0, shape, op.attr("output_dtype").dtype(DType::float32));
  const std::string_view name = op.attr("format").text();
  for (const PackedFormat& format : kPackedFormats) {
    if (format.name != name) continue;
    op.require(shape[-1] % format.block_elements == 0, "the last size must be a whole number of blocks");
    op.require(bytes == floor_div(product(shape), format.block_elements) * format.block_bytes,
               "the input must have exactly the bytes of that many blocks");
    return;
  }
  leave_open();  // the format is newer than the table
}

// How many words of this dtype hold `codes` codes.
Dim packed_words(Op& op, Dim codes, DType word) {
  op.require(word == DType::uint8 || word == DType::uint32, "words must be uint8 or uint32");
  const int64_t word_bits = traits(word).bits;
  if (const Attribute bits = op.attr("bits"); bits.present()) {
    op.require(bits.integer() >= 1 && bits.integer() <= 8, "bits must be from 1 to 8");
    return ceil_div(codes * bits.integer(), word_bits);
  }
  const int64_t radix = op.attr("radix").integer(), group = op.attr("group_size").integer();
  op.require(radix >= 2 && radix <= 256 && group > 0, "radix must be from 2 to 256, and group_size positive");
  int64_t states = 1;
  for (int64_t digit = 0; digit < group; ++digit) {
    op.require(!__builtin_mul_overflow(states, radix, &states), "a group must fit in 63 bits");
  }
  return ceil_div(ceil_div(codes, group) * std::bit_width(static_cast<uint64_t>(states - 1)), word_bits);
}

void pack(Op& op) {
  const DType word = op.attr("output_type").dtype(DType::uint8);
  op.set_output(0, Value::unranked(word));
  const Shape x = op.input(0).shape();
  const int64_t axis = op.attr("axis").integer(-1);
  op.set_output(0, x.with(axis, packed_words(op, x[axis], word)), word);
}

void unpack(Op& op) {
  op.set_output(0, Value::unranked(DType::uint8));
  const Shape x = op.input(0).shape();
  const int64_t axis = op.attr("axis").integer(-1);
  const Dim count = op.input(1).integer();
  op.set_output(0, x.with(axis, count), DType::uint8);
  if (op.input(0).dtype() == DType::unknown) leave_open();
  op.require(x[axis] == packed_words(op, count, op.input(0).dtype()), "the input must have just the words for count");
}

// In uint8 data, the last axis packs several numbers into each byte.
void gather_block_quantized(Op& op) {
  const DType dtype = op.input(2).dtype();
  op.set_output(0, Value::unranked(dtype));
  Shape data = op.input(0).shape();
  const int64_t axis = normalize_axis(op, op.attr("gather_axis").integer(0), data.size());
  if (op.input(0).dtype() == DType::unknown) leave_open();
  const Dim per_item = op.input(0).dtype() == DType::uint8 ? floor_div(8, op.attr("bits").integer(4)) : 1;
  data[-1] *= per_item;
  const int64_t along = op.attr("quantize_axis").integer(1);
  const Shape scales = data.with(along, ceil_div(data[along], op.attr("block_size").integer(128)));
  require_shape(op, op.input(2), scales, "there must be a scale for each block");
  require_optional_shape(op, op.input(3), scales.with(along, ceil_div(scales[along], per_item)),
                         "there must be a zero point for each block");
  moving::require_indices(op, 1, {data[axis]});
  op.set_output(0, data.slice(0, axis) + op.input(1).shape() + data.slice(axis + 1), dtype);
}

}  // namespace

void add_rules(Registry& registry) {
  registry.add({"ai.onnx.QuantizeLinear", "com.microsoft.QuantizeLinear"}, quantize_linear);
  registry.add({"ai.onnx.DequantizeLinear", "com.microsoft.DequantizeLinear"}, dequantize_linear);
  registry.add("ai.onnx.DynamicQuantizeLinear", dynamic_quantize_linear);
  registry.add("ai.onnx.DequantizePacked", dequantize_packed);
  registry.add("ai.onnx.Pack", pack);
  registry.add("ai.onnx.Unpack", unpack);
  registry.add("com.microsoft.GatherBlockQuantized", gather_block_quantized);
}

}  // namespace symshape::onnx_quantization
