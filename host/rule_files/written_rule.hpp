// The rule that an op's signatures make.
#pragma once

#include <mutex>
#include <vector>

#include "host/rule_files/signature.hpp"
#include "symshape/pack.h"

namespace symshape::host::rule_files {

class WrittenRule {
 public:
  WrittenRule(const Source& source, bool is_built_in) : source_(source), is_built_in_(is_built_in) {}

  // Throws its first mistake, unless the file is built in: those are checked by their tests, and not at every start.
  void add(const Statement& statement);

  // A symshape_rule whose data is a WrittenRule.
  static symshape_outcome run(const symshape_host* host, symshape_op* op, const void* data) noexcept;

 private:
  class Application;

  void check(const Statement& statement);
  [[nodiscard]] const std::vector<Signature>& signatures() const;

  const Source& source_;
  bool is_built_in_;
  std::vector<const Statement*> statements_;
  std::vector<std::vector<Operand>> checked_operands_;  // by statement
  // Parsed when a model first has the op, so that the others cost no time and no memory.
  mutable std::mutex mutex_;
  mutable std::vector<Signature> signatures_;
};

}  // namespace symshape::host::rule_files
