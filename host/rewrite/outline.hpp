// A model without the data of its large tensors. Edits work on that, so they cost what the graph costs.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "host/rewrite/pieces.hpp"

namespace symshape::host::onnx {

class Outline {
 public:
  // `model` must outlive this. All of these throw protozero::exception.
  explicit Outline(std::string_view model);

  // A valid model, with no message in parts. Each large tensor has a private field in place of its data.
  [[nodiscard]] std::string_view bytes() const { return bytes_; }
  // The files that its tensors name as external data.
  [[nodiscard]] const std::set<std::string_view>& locations() const { return locations_; }
  // An edited outline with the data put back. The pieces refer to it, to this and to the model.
  [[nodiscard]] Pieces restore(std::string_view edited) const;

 private:
  void strip_tensor(std::string_view tensor, Pieces& out);

  std::optional<std::string> merged_;
  std::string bytes_;
  std::vector<std::string_view> data_;  // whole fields, by the number in the private one
  std::set<std::string_view> locations_;
};

}  // namespace symshape::host::onnx
