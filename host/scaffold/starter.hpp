// The files that start each kind of pack. Text from a model stands in them only inside strings and comments, escaped.
#pragma once

#include <string>
#include <vector>

#include "host/scaffold/unruled_ops.hpp"

namespace symshape::host {

struct PackPlan {
  std::string name;       // in snake case
  std::string file_name;  // of a rule file or a Python module
  std::string sample_op;  // is neither the model's nor another new pack's
  std::vector<UnruledOp> ops;
};

struct Starter {
  struct File {
    std::string name;
    std::string text;
  };

  std::vector<File> files;
  std::string next_steps;  // commands, to run in the files' folder
};

Starter cpp_starter(const PackPlan& plan);
Starter python_starter(const PackPlan& plan);
Starter rule_file_starter(const PackPlan& plan);

// A file's name as one word of a shell command.
std::string as_argument(std::string_view file_name);

}  // namespace symshape::host
