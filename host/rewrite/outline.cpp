#include "host/rewrite/outline.hpp"

#include <algorithm>
#include <array>
#include <functional>

#include "core/base/limits.hpp"
#include "host/readers/onnx/merge.hpp"

namespace symshape::host::onnx {
namespace {

constexpr uint32_t kDataNumber = varint_key((1U << 29U) - 1);  // the last field that protobuf allows
// No tensor whose elements the reader takes has this many bytes of data.
constexpr size_t kLargeTensor = 16 * core::kMaxElements;

enum class Holder : uint8_t { model, function, graph, node, attribute, sparse, tensor };

struct Route {
  Holder from;
  uint32_t key;
  Holder to;
};

constexpr auto kRoutesToTensors = std::to_array<Route>({
    {Holder::graph, GraphProto::node, Holder::node},
    {Holder::graph, GraphProto::initializer, Holder::tensor},
    {Holder::graph, GraphProto::sparse_initializer, Holder::sparse},
    {Holder::node, NodeProto::attribute, Holder::attribute},
    {Holder::attribute, AttributeProto::tensor, Holder::tensor},
    {Holder::attribute, AttributeProto::tensors, Holder::tensor},
    {Holder::attribute, AttributeProto::graph, Holder::graph},
    {Holder::attribute, AttributeProto::graphs, Holder::graph},
    {Holder::attribute, AttributeProto::sparse_tensor, Holder::sparse},
    {Holder::attribute, AttributeProto::sparse_tensors, Holder::sparse},
    {Holder::sparse, SparseTensorProto::values, Holder::tensor},
    {Holder::sparse, SparseTensorProto::indices, Holder::tensor},
    {Holder::model, ModelProto::graph, Holder::graph},
    {Holder::model, ModelProto::function, Holder::function},
    {Holder::function, FunctionProto::node, Holder::node},
    {Holder::function, FunctionProto::default_attribute, Holder::attribute},
});

// merge_parts has bounded the depth.
void copy_with_tensors(Holder holder, std::string_view bytes, Pieces& out,
                       const std::function<void(std::string_view)>& copy_tensor) {
  if (holder == Holder::tensor) return copy_tensor(bytes);
  for_each_field(bytes, [&](const Field& field) {
    const auto* route = std::ranges::find_if(
        kRoutesToTensors, [&](const Route& each) { return each.from == holder && each.key == field.key; });
    if (route == kRoutesToTensors.end()) return out.keep(field.whole);
    out.edit_field(field, [&] { copy_with_tensors(route->to, field.contents, out, copy_tensor); });
  });
}

bool holds_data(uint32_t key) {
  const uint32_t number = field_number(key);
  return key == TensorProto::raw_data || key == TensorProto::string_data || number == TensorProto::float_data ||
         number == TensorProto::int32_data || number == TensorProto::int64_data || number == TensorProto::double_data ||
         number == TensorProto::uint64_data;
}

}  // namespace

Outline::Outline(std::string_view model) : merged_(merge_parts(model)) {
  Pieces out;
  copy_with_tensors(Holder::model, merged_ ? *merged_ : model, out,
                    [&](std::string_view tensor) { strip_tensor(tensor, out); });
  bytes_ = out.joined();
}

void Outline::strip_tensor(std::string_view tensor, Pieces& out) {
  bool follows_data = false;
  for_each_field(tensor, [&](const Field& field) {
    if (field.key == TensorProto::external_data && find_bytes(field.contents, EntryProto::key) == "location") {
      locations_.insert(find_bytes(field.contents, EntryProto::value));
    }
    const bool is_data = field.key == kDataNumber || (tensor.size() > kLargeTensor && holds_data(field.key));
    if (!is_data) {
      out.keep(field.whole);
    } else if (follows_data) {
      data_.back() = {data_.back().data(), data_.back().size() + field.whole.size()};
    } else {
      out.add(key_and_number(kDataNumber, data_.size()));
      data_.push_back(field.whole);
    }
    follows_data = is_data;
  });
}

Pieces Outline::restore(std::string_view edited) const {
  Pieces out;
  copy_with_tensors(Holder::model, edited, out, [&](std::string_view tensor) {
    for_each_field(tensor, [&](const Field& field) {
      out.keep(field.key == kDataNumber ? data_.at(number_in(field)) : field.whole);
    });
  });
  return out;
}

}  // namespace symshape::host::onnx
