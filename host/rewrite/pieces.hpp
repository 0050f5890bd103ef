// A file in the making, as views of the old file and of new bytes, so that weights are never copied into memory.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/base/arena.hpp"
#include "host/rewrite/fields.hpp"

namespace symshape::host::onnx {

class Pieces {
 public:
  [[nodiscard]] const std::vector<std::string_view>& views() const { return views_; }
  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] std::string joined() const {
    std::string bytes;
    bytes.reserve(size_);
    for (const std::string_view view : views_) bytes += view;
    return bytes;
  }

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

  // A length-delimited field, with the contents that `fill` adds in place of its own.
  template <class Fill>
  void edit_field(const Field& field, Fill fill) {
    const size_t header = views_.size();
    const size_t start = size_;
    views_.emplace_back();
    fill();
    if (views_.size() == header + 2 && views_.back().data() == field.contents.data() &&
        views_.back().size() == field.contents.size()) {  // unchanged, so it joins its neighbours
      views_.resize(header);
      size_ = start;
      return keep(field.whole);
    }
    views_[header] = arena_.copy(key_and_number(field.key, size_ - start));
    size_ += views_[header].size();
  }

 private:
  core::Arena arena_;
  std::vector<std::string_view> views_;
  size_t size_ = 0;
};

}  // namespace symshape::host::onnx
