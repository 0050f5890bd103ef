// Prints the nanoseconds that a plan takes to check one request and size the model's outputs.
//
//   plan_benchmark MODEL [--dim RANGE]... NAME=1,3,48,192...
#include <algorithm>
#include <chrono>
#include <iostream>
#include <map>
#include <sstream>

#include "symshape/symshape.hpp"

namespace {

struct Arguments {
  symshape::Options options;
  std::map<std::string, std::vector<int64_t>> shapes;
};

Arguments parse_arguments(int argc, char** argv) {
  Arguments arguments;
  for (int i = 2; i < argc; ++i) {
    const std::string argument = argv[i];
    if (argument.starts_with("--") && i + 1 < argc) {
      arguments.options.add({argument.substr(2), argv[++i]});
      continue;
    }
    const size_t equals = argument.rfind('=');
    std::vector<int64_t>& shape = arguments.shapes[argument.substr(0, equals)];
    std::istringstream sizes(argument.substr(equals + 1));
    for (std::string size; std::getline(sizes, size, ',');) shape.push_back(std::stoll(size));
  }
  return arguments;
}

// The median of many short rounds, which another process's turn on the core does not move.
double nanoseconds_a_run(const symshape::Plan& plan, const std::vector<symshape_input>& inputs) {
  constexpr int kRuns = 500;
  symshape::Plan::Scratch scratch(plan);
  std::vector<double> rounds(101);
  for (double& round : rounds) {
    const auto start = std::chrono::steady_clock::now();
    for (int run = 0; run < kRuns; ++run) {
      if (plan.run(inputs.data(), inputs.size(), scratch) == SYMSHAPE_VERDICT_INVALID) {
        throw std::invalid_argument("the model refuses these sizes");
      }
    }
    round = std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count() / kRuns;
  }
  std::sort(rounds.begin(), rounds.end());
  return rounds[rounds.size() / 2];
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 2) throw std::invalid_argument("usage: plan_benchmark MODEL [--dim RANGE]... NAME=1,3,48,192...");
  const Arguments arguments = parse_arguments(argc, argv);
  const symshape::Analysis analysis = symshape::Engine().infer(symshape::Model::from_path(argv[1]), arguments.options);
  std::vector<symshape_input> inputs;
  for (size_t i = 0; i < analysis.info().input_count; ++i) {
    const auto shape = arguments.shapes.find(analysis.input(i).name);
    if (shape == arguments.shapes.end())
      throw std::invalid_argument(std::string("no shape for ") + analysis.input(i).name);
    inputs.push_back({shape->second.data(), shape->second.size(), nullptr, 0});
  }
  std::cout << nanoseconds_a_run(symshape::Plan(analysis), inputs) << "\n";
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 2;
}
