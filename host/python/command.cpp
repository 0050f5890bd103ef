// The symshape command, run in this process so that it can call Python's rules.
#include "host/cli/command.hpp"

#include "binding.hpp"

namespace symshape::python {
namespace {

// `load` gives the packs that a path names. The result is the exit status, and what a rule last raised.
nb::tuple run_command(const std::vector<nb::bytes>& arguments, const nb::callable& load) {
  std::vector<const char*> argv;
  argv.reserve(arguments.size());
  for (const nb::bytes& argument : arguments) argv.push_back(c_string(argument));
  LibraryCall call;
  const auto load_pack = [&](Engine& engine, const std::string& path) {
    const LibraryCall::Gil held(call, true);
    try {
      for (const nb::handle pack : load(nb::bytes(path.data(), path.size()))) add_pack(engine, pack);
    } catch (const nb::python_error& error) {
      call.rule_error = error.value().attr("__cause__");
      throw Error(SYMSHAPE_BAD_PACK, nb::bytes(nb::str(error.value()).attr("encode")("utf-8", "replace")).c_str());
    }
  };
  const int status = call.run_without_gil(
      [&] { return cli::run_command_line(static_cast<int>(argv.size()), argv.data(), load_pack); });
  return nb::make_tuple(status, call.rule_error);
}

}  // namespace

void define_command(nb::module_& module) { module.def("run_command", run_command); }

}  // namespace symshape::python
