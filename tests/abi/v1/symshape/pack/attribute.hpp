// An op's attribute. Reading it as the wrong type, or without a default when it is absent, rejects the op.
#pragma once

#include <string>
#include <string_view>

#include "symshape/pack/value.hpp"

namespace symshape {

class Attribute {
 public:
  explicit Attribute(const char* name)
      : name_(name), raw_(detail::ask_host<symshape_attribute>(&symshape_host::get_attribute, name)) {}

  [[nodiscard]] const symshape_attribute& raw() const { return raw_; }
  [[nodiscard]] bool present() const { return raw_.kind != SYMSHAPE_ATTRIBUTE_ABSENT; }

  [[nodiscard]] int64_t integer() const {
    expect(SYMSHAPE_ATTRIBUTE_INTEGER, "an integer");
    return *raw_.integers;
  }
  [[nodiscard]] bool flag() const { return integer() != 0; }
  [[nodiscard]] double real() const {
    if (raw_.kind == SYMSHAPE_ATTRIBUTE_INTEGER) return static_cast<double>(*raw_.integers);
    expect(SYMSHAPE_ATTRIBUTE_REAL, "a number");
    return *raw_.reals;
  }
  [[nodiscard]] std::string_view text() const {
    expect(SYMSHAPE_ATTRIBUTE_TEXT, "a string");
    return {raw_.texts->data, raw_.texts->size};
  }
  [[nodiscard]] Integers integers() const {
    expect(SYMSHAPE_ATTRIBUTE_INTEGERS, "a list of integers");
    return Integers::from(raw_.integers, raw_.integers + raw_.count);
  }
  [[nodiscard]] Reals reals() const {
    if (raw_.kind == SYMSHAPE_ATTRIBUTE_INTEGERS) return Reals::from(raw_.integers, raw_.integers + raw_.count);
    expect(SYMSHAPE_ATTRIBUTE_REALS, "a list of numbers");
    return Reals::from(raw_.reals, raw_.reals + raw_.count);
  }
  [[nodiscard]] List<std::string_view> texts() const {
    List<std::string_view> result;
    if (raw_.kind == SYMSHAPE_ATTRIBUTE_INTEGERS && raw_.count == 0) return result;
    expect(SYMSHAPE_ATTRIBUTE_TEXTS, "a list of strings");
    for (int64_t i = 0; i < raw_.count; ++i) result.push_back({raw_.texts[i].data, raw_.texts[i].size});
    return result;
  }
  [[nodiscard]] Value value() const {
    expect(SYMSHAPE_ATTRIBUTE_VALUE, "a tensor or a type");
    return Value(*raw_.value);
  }
  // From a name, as Paddle gives it, or a number, as ONNX does. One that dtype.h lacks is DType::unknown.
  [[nodiscard]] DType dtype() const {
    if (raw_.kind == SYMSHAPE_ATTRIBUTE_TEXT) return dtype_named(text());
    expect(SYMSHAPE_ATTRIBUTE_INTEGER, "a dtype");
    const auto dtype = static_cast<DType>(*raw_.integers);
    return static_cast<int64_t>(dtype) == *raw_.integers && traits(dtype).family != '?' ? dtype : DType::unknown;
  }

  [[nodiscard]] int64_t integer(int64_t if_absent) const { return present() ? integer() : if_absent; }
  [[nodiscard]] bool flag(bool if_absent) const { return present() ? flag() : if_absent; }
  [[nodiscard]] double real(double if_absent) const { return present() ? real() : if_absent; }
  [[nodiscard]] std::string_view text(std::string_view if_absent) const { return present() ? text() : if_absent; }
  [[nodiscard]] Integers integers(const Integers& if_absent) const { return present() ? integers() : if_absent; }
  [[nodiscard]] Reals reals(const Reals& if_absent) const { return present() ? reals() : if_absent; }
  [[nodiscard]] DType dtype(DType if_absent) const { return present() ? dtype() : if_absent; }

 private:
  void expect(int64_t kind, const char* description) const {
    if (raw_.kind != kind) reject(description);
  }
  [[noreturn]] void reject(const char* description) const {
    detail::reject("attribute '" + std::string(name_) + "' " +
                   (present() ? std::string("must be ") + description : "is missing"));
  }

  const char* name_;
  symshape_attribute raw_;
};

}  // namespace symshape
