#include "host/readers/paddle/json.hpp"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <vector>

#include "core/base/arena.hpp"
#include "core/base/error.hpp"
#include "core/base/limits.hpp"

namespace symshape::host::pir {
namespace {

// In the order of Key.
constexpr std::array<std::string_view, 19> kKeyNames = {
    "",   "#",       "%",      "A",    "AT",  "N",       "D",         "VD",    "I",      "O",
    "TT", "regions", "blocks", "args", "ops", "program", "base_code", "magic", "version"};
// In the order of Json::Kind.
constexpr std::array kKindNames = {"null", "an integer", "a number", "a string", "a list", "an object"};

// The containers around an op of the outermost block; those in a list have no key.
constexpr std::array kPathToOps = {Key::other,  Key::program, Key::regions, Key::other,
                                   Key::blocks, Key::other,   Key::ops};

// A region takes six levels and a list type two, so no model within the limit on nesting comes near this.
constexpr size_t kMaxJsonDepth = 10 * core::kMaxNesting;

Key key_named(std::string_view name) {
  for (size_t key = 1; key < kKeyNames.size(); ++key) {
    const std::string_view known = kKeyNames[key];
    if (known.size() == name.size() && known[0] == name[0] && (name.size() == 1 || known == name)) {
      return static_cast<Key>(key);
    }
  }
  return Key::other;
}

std::string quoted_key(Key key) { return '"' + std::string(kKeyNames[static_cast<size_t>(key)]) + '"'; }

}  // namespace

void malformed(const std::string& fault) { throw core::Error(core::Fault::bad_model, fault); }

const Json& Json::item(size_t index) const {
  if (index >= size()) {
    malformed((key_ == Key::other ? "a list" : quoted_key(key_)) + " must have at least " + std::to_string(index + 1) +
              " items, not " + std::to_string(size_));
  }
  const Json* item = this + 1;
  for (; index > 0; --index) item = item->next();
  return *item;
}

void Json::refuse_kind(Kind expected) const {
  malformed((key_ == Key::other ? "an item" : quoted_key(key_)) + " must be " +
            kKindNames[static_cast<size_t>(expected)] + ", not " + kKindNames[static_cast<size_t>(kind_)]);
}

void Json::refuse_missing(Key key) { malformed(quoted_key(key) + " is missing"); }

// Receives the events of nlohmann's SAX parser.
class JsonBuilder {
 public:
  JsonBuilder(std::string_view bytes, const JsonVisitor& visit_op) : bytes_(bytes), visit_op_(visit_op) {}

  [[nodiscard]] const Json& document() const { return values_.front(); }

  bool null() {
    add(Json::Kind::null);
    return true;
  }
  bool boolean(bool truth) { return number_integer(truth ? 1 : 0); }
  bool number_integer(int64_t number) {
    if (Json* value = add(Json::Kind::integer)) value->integer_ = number;
    return true;
  }
  bool number_unsigned(uint64_t number) {
    return number <= INT64_MAX ? number_integer(static_cast<int64_t>(number))
                               : number_float(static_cast<double>(number), {});
  }
  bool number_float(double number, const std::string& /*spelling*/) {
    if (Json* value = add(Json::Kind::real)) value->real_ = number;
    return true;
  }
  bool string(const std::string& text) {
    if (Json* value = add(Json::Kind::text)) {
      value->text_ = texts_.copy(std::string_view(text)).data();
      value->size_ = static_cast<uint32_t>(text.size());
    }
    return true;
  }
  static bool binary(const nlohmann::json::binary_t& /*never in JSON text*/) { return false; }
  bool key(const std::string& name) {
    if (dropped_depth_ == 0) {
      key_ = key_named(name);
      dropping_ = key_ == Key::other;
    }
    return true;
  }
  bool start_object(size_t /*size*/) { return open(Json::Kind::object); }
  bool start_array(size_t /*size*/) { return open(Json::Kind::array); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  // The parser's own message quotes the file's bytes, however many and whatever they are.
  bool parse_error(size_t position, const std::string& /*token*/, const std::exception& /*error*/) {
    if (position > bytes_.size()) {
      malformed("the file is truncated: its JSON breaks off after " + std::to_string(bytes_.size()) + " bytes");
    }
    const std::string_view read = bytes_.substr(0, position);
    malformed("the file is not valid JSON at line " + std::to_string(1 + std::count(read.begin(), read.end(), '\n')) +
              ", column " + std::to_string(position - (read.rfind('\n') + 1)));
  }

 private:
  // Null within a member that is dropped.
  Json* add(Json::Kind kind) {
    if (dropping_) return nullptr;
    if (!open_.empty()) ++values_[open_.back()].size_;
    Json& value = values_.emplace_back();
    value.kind_ = kind;
    value.key_ = std::exchange(key_, Key::other);
    return &value;
  }

  bool open(Json::Kind kind) {
    if (open_.size() + dropped_depth_ == kMaxJsonDepth) {
      throw core::Error(core::Fault::over_limit,
                        "the file's JSON is nested more than " + std::to_string(kMaxJsonDepth) + " levels deep");
    }
    if (add(kind) == nullptr) {
      ++dropped_depth_;
      return true;
    }
    if (among_outermost_ops()) texts_before_op_ = texts_.mark();
    open_.push_back(values_.size() - 1);
    return true;
  }

  bool close() {
    if (dropped_depth_ > 0) {
      --dropped_depth_;
      return true;
    }
    dropping_ = false;
    const size_t first = open_.back();
    open_.pop_back();
    values_[first].extent_ = values_.size() - first;
    if (among_outermost_ops()) {
      visit_op_(values_[first]);
      values_.resize(first);
      --values_[open_.back()].size_;
      texts_.rewind(texts_before_op_);
    }
    return true;
  }

  [[nodiscard]] bool among_outermost_ops() const {
    return std::equal(open_.begin(), open_.end(), kPathToOps.begin(), kPathToOps.end(),
                      [this](size_t container, Key key) { return values_[container].key_ == key; });
  }

  std::string_view bytes_;
  const JsonVisitor& visit_op_;
  std::vector<Json> values_;
  std::vector<size_t> open_;  // the containers that have not ended, as positions in values_
  core::Arena texts_;
  core::Arena::Mark texts_before_op_;
  Key key_ = Key::other;  // of the value to come
  bool dropping_ = false;
  size_t dropped_depth_ = 0;
};

void parse_program(std::string_view bytes, const JsonVisitor& visit_op, const JsonVisitor& visit_rest) {
  if (bytes.empty()) malformed("the file is empty");
  if (bytes.size() > core::kMaxFileBytes)
    throw core::Error(core::Fault::over_limit, "a Paddle file must be under 4 GiB");
  JsonBuilder builder(bytes, visit_op);
  nlohmann::json::sax_parse(bytes.data(), bytes.data() + bytes.size(), &builder);
  visit_rest(builder.document());
}

}  // namespace symshape::host::pir
