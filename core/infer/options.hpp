// What the caller states about a model's inputs, in the syntax of the command line.
#pragma once

#include <string>
#include <vector>

namespace symshape::core {

struct Options {
  std::vector<std::string> dims;     // NAME=N, NAME=LO..HI or NAME=LO..; NAME is a symbol or INPUT[AXIS], with globs
  std::vector<std::string> assumes;  // conditions on the inputs' symbols
  std::vector<std::string> values;   // INPUT=N,N,…
  bool ignore_declared = false;      // use the declared types of inputs and weights only
  bool separate_names = false;       // input dimensions with equal names are not taken to be equal
};

}  // namespace symshape::core
