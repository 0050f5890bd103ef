// Prints the least seconds that loading a model took, and that inferring it took, over some runs.
// As the rivals' driver does, it pays for start-up on a tiny model and then times a forked child.
//
//   model_benchmark RUNS MODEL [--dim RANGE]...
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <iostream>
#include <tuple>

#include "symshape/symshape.hpp"

int main(int argc, char** argv) try {
  if (argc < 3) throw std::invalid_argument("usage: model_benchmark RUNS MODEL [--dim RANGE]...");
  symshape::Options options;
  options.add({"ignore-declared"});
  const symshape::Engine engine;
  std::ignore = engine.infer(symshape::Model::from_path(WARM_UP_MODEL), options);
  if (const pid_t child = fork(); child != 0) {
    int status = 0;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0 ? 0 : 2;
  }

  for (int i = 3; i + 1 < argc; i += 2) options.add({std::string(argv[i]).substr(2), argv[i + 1]});
  using Clock = std::chrono::steady_clock;
  std::chrono::duration<double> load = std::chrono::hours(1);
  std::chrono::duration<double> infer = load;
  for (int run = std::stoi(argv[1]); run > 0; --run) {
    const Clock::time_point start = Clock::now();
    const symshape::Model model = symshape::Model::from_path(argv[2]);
    const Clock::time_point loaded = Clock::now();
    const symshape::Analysis analysis = engine.infer(model, options);
    infer = std::min<std::chrono::duration<double>>(infer, Clock::now() - loaded);
    load = std::min<std::chrono::duration<double>>(load, loaded - start);
  }
  std::cout << load.count() << " " << infer.count() << "\n";
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 2;
}
