// The JSON of a PIR file, handed over one top-level op at a time, so that memory does not grow with the file.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace symshape::host::pir {

// The keys that the reader uses. Members under any other key are dropped.
enum class Key : uint8_t {
  other,
  tag,
  id,
  attributes,
  attribute,
  name,
  data,
  special_data,
  operands,
  results,
  type,
  regions,
  blocks,
  arguments,
  ops,
  program,
  base_code,
  magic,
  version,
};

// Throws core::Error, for a file that is not a well-formed model.
[[noreturn]] void malformed(const std::string& fault);

// A JSON value. Values lie in one array, each container followed by its contents, so a Json is only used by reference.
// An accessor that finds the wrong kind of value calls malformed().
class Json {
 public:
  enum class Kind : uint8_t { null, integer, real, text, array, object };  // a bool is an integer

  class Iterator {
   public:
    explicit Iterator(const Json* at) : at_(at) {}
    const Json& operator*() const { return *at_; }
    void operator++() { at_ = at_->next(); }
    bool operator==(const Iterator&) const = default;

   private:
    const Json* at_;
  };

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] int64_t integer() const { return as(Kind::integer).integer_; }
  [[nodiscard]] double real() const {
    return kind_ == Kind::integer ? static_cast<double>(integer_) : as(Kind::real).real_;
  }
  [[nodiscard]] std::string_view text() const { return {as(Kind::text).text_, size_}; }

  // Of an array.
  [[nodiscard]] size_t size() const { return as(Kind::array).size_; }
  [[nodiscard]] Iterator begin() const { return Iterator(&as(Kind::array) + 1); }
  [[nodiscard]] Iterator end() const { return Iterator(next()); }
  // Takes time in proportion to the index.
  [[nodiscard]] const Json& item(size_t index) const;

  // Of an object.
  [[nodiscard]] const Json* find(Key key) const {
    for (const Json *member = &as(Kind::object) + 1, *last = next(); member != last; member = member->next()) {
      if (member->key_ == key) return member;
    }
    return nullptr;
  }
  [[nodiscard]] const Json& operator[](Key key) const {
    const Json* member = find(key);
    if (member == nullptr) refuse_missing(key);
    return *member;
  }

 private:
  friend class JsonBuilder;

  [[nodiscard]] const Json* next() const { return this + (kind_ >= Kind::array ? extent_ : 1); }
  [[nodiscard]] const Json& as(Kind kind) const {
    if (kind_ != kind) refuse_kind(kind);
    return *this;
  }
  [[noreturn]] void refuse_kind(Kind expected) const;
  [[noreturn]] static void refuse_missing(Key key);

  Kind kind_ = Kind::null;
  Key key_ = Key::other;
  uint32_t size_ = 0;  // of a text or a container
  union {
    int64_t integer_ = 0;
    double real_;
    const char* text_;
    size_t extent_;  // of a container: how many values it spans, itself included
  };
};

// What it is given lasts until it returns.
using JsonVisitor = std::function<void(const Json&)>;

// Visits each op of the program's outermost block, and then the document without those ops.
void parse_program(std::string_view bytes, const JsonVisitor& visit_op, const JsonVisitor& visit_rest);

}  // namespace symshape::host::pir
