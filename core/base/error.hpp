// The one exception that leaves core and host code. The C API turns it into a status.
#pragma once

#include <stdexcept>
#include <string>

namespace symshape::core {

enum class Fault {
  cannot_run,    // the model is readable, but an op in it fails at every size allowed
  bad_argument,  // an option, name or size that the caller gave
  bad_model,     // the file is not a model, or not a well-formed one
  bad_pack,      // a pack cannot load, or a rule broke the ABI's terms
  over_limit,    // see limits.hpp
  io,
};

// What the caller could state to get past an error. The host words it, as only the host knows how options are spelt.
enum class Remedy { none, state_range, state_contents, give_shape };

class Error : public std::runtime_error {
 public:
  Error(Fault fault, const std::string& message, Remedy remedy = Remedy::none)
      : std::runtime_error(message), fault_(fault), remedy_(remedy) {}
  [[nodiscard]] Remedy remedy() const { return remedy_; }
  [[nodiscard]] Fault fault() const { return fault_; }

 private:
  Fault fault_;
  Remedy remedy_;
};

}  // namespace symshape::core
