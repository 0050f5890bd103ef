// Where a report goes. It is passed on in large pieces, so that a long one is never held whole.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>

namespace symshape::host {

class Output {
 public:
  using Sink = std::function<void(std::string_view)>;
  explicit Output(Sink sink) : sink_(std::move(sink)) {}

  Output& operator<<(std::string_view text) {
    if (pending_.size() + text.size() > kPieceSize) flush();
    if (text.size() > kPieceSize) {
      sink_(text);
    } else {
      pending_ += text;
    }
    return *this;
  }
  // Call it at the end.
  void flush() {
    if (!pending_.empty()) sink_(pending_);
    pending_.clear();
  }

 private:
  static constexpr size_t kPieceSize = 1 << 16;
  Sink sink_;
  std::string pending_;
};

}  // namespace symshape::host
