// A file in the making, as views of the old file and of new bytes, so that weights are never copied into memory.
#pragma once

#include <string_view>
#include <vector>

#include "core/base/arena.hpp"
#include "host/annotate/fields.hpp"

namespace symshape::host::onnx {

class Pieces {
 public:
  [[nodiscard]] const std::vector<std::string_view>& views() const { return views_; }
  [[nodiscard]] size_t size() const { return size_; }

  // `bytes` must outlive this.
  void keep(std::string_view bytes) {
    size_ += bytes.size();
    if (!views_.empty() && !views_.back().empty() && views_.back().data() + views_.back().size() == bytes.data()) {
      views_.back() = {views_.back().data(), views_.back().size() + bytes.size()};
    } else {
      views_.push_back(bytes);
    }
  }
  void add(std::string_view bytes) { keep(arena_.copy(bytes)); }

  // A length-delimited field, whose contents `fill` adds.
  template <class Fill>
  void add_field(uint32_t key, Fill fill) {
    const size_t header = views_.size();
    const size_t start = size_;
    views_.emplace_back();
    fill();
    views_[header] = arena_.copy(key_and_number(key, size_ - start));
    size_ += views_[header].size();
  }

 private:
  core::Arena arena_;
  std::vector<std::string_view> views_;
  size_t size_ = 0;
};

}  // namespace symshape::host::onnx
