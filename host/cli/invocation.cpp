#include "invocation.hpp"

#include <CLI/CLI.hpp>
#include <sstream>

namespace symshape::cli {
namespace {

// An option that goes to the library as it is, each time that it is given.
CLI::Option* pass_option(CLI::App& command, Options& options, const std::string& name, const char* form,
                         const char* help) {
  const auto add_each = [&options, name](const std::vector<std::string>& values) {
    for (const std::string& value : values) options.add({name, value});
    return true;
  };
  return command.add_option("--" + name, CLI::callback_t(add_each), help)->type_name(form)->take_all();
}

void pass_flag(CLI::App& command, Options& options, const std::string& name, const char* help) {
  const auto add = [&options, name] { options.add(name); };
  command.add_flag_callback("--" + name, add, help);
}

void add_format(CLI::App& command, Invocation& call, const std::vector<std::string>& formats = {"text", "json"}) {
  pass_option(command, call.report, "format", "FORMAT", "The default is text")->check(CLI::IsMember(formats));
}

void add_packs(CLI::App& command, Invocation& call) {
  command.add_option("--pack", call.packs, "Also load this pack or rule file, or those in this folder")
      ->type_name("PATH")
      ->allow_extra_args(false);
}

void add_statements(CLI::App& command, Invocation& call) {
  pass_option(command, call.inference, "dim", "NAME=N|LO..HI|LO..",
              "The values of an input size; NAME is a symbol or INPUT[AXIS], and may be a glob");
  pass_option(command, call.inference, "assume", "CONDITION", "A relation between sizes: 'past + seq <= 4096'");
  pass_option(command, call.inference, "value", "INPUT=N,N...", "The contents of a small input");
}

void add_model(CLI::App& command, Invocation& call, const char* names = "MODEL",
               const char* help = "An ONNX or Paddle PIR file, or a folder that holds one") {
  command.add_option(names, call.model, help)->type_name("PATH")->required();
  add_statements(command, call);
  pass_flag(command, call.inference, "ignore-declared", "Use the declared shapes of inputs and weights only");
  pass_flag(command, call.inference, "separate-names", "Do not take input sizes with the same name to be equal");
  pass_flag(command, call.inference, "verbose", "Trace inference op by op on stderr");
  add_packs(command, call);
}

void define_infer(CLI::App& command, Invocation& call) {
  add_model(command, call);
  add_format(command, call, {"text", "json", "html"});
  pass_flag(command, call.report, "all", "List every value in the text report");
  pass_flag(command, call.report, "timings", "Add the seconds that loading and inference took");
}

void define_check(CLI::App& command, Invocation& call) {
  add_model(command, call);
  add_format(command, call);
  pass_option(command, call.report, "input", "NAME=N,N...", "An input's shape: x=1,3,48,192 or x=1x3x48x192");
}

void define_diff(CLI::App& command, Invocation& call) {
  add_model(command, call, "OLD", "The model in use; --dim, --assume and --value name its sizes and inputs");
  command.add_option("NEW", call.new_model, "The model that is to stand in for it")->type_name("PATH")->required();
  add_format(command, call);
}

void define_explain(CLI::App& command, Invocation& call) {
  add_model(command, call);
  command.add_option("VALUE", call.value, "The name of a value, an input, an output or a symbol")->required();
  add_format(command, call);
}

void define_ranges(CLI::App& command, Invocation& call) {
  add_model(command, call);
  add_format(command, call);
  pass_option(command, call.report, "budget", "[SYMBOL=]BYTES", "Find the largest size whose peak memory fits: 2GiB");
  pass_flag(command, call.report, "trtexec", "Give trtexec's flags for the min, opt and max shapes");
  pass_option(command, call.report, "opt", "NAME=N,N...", "Set trtexec's opt shape of an input, or one size in it");
  pass_flag(command, call.report, "all", "List every value in the text report");
}

void define_cost(CLI::App& command, Invocation& call) {
  add_model(command, call);
  add_format(command, call);
  pass_option(command, call.report, "input", "NAME=N,N...",
              "An input's shape, for numbers and the arena: x=1x3x48x192");
}

void define_guard(CLI::App& command, Invocation& call) {
  add_model(command, call);
  command.add_option("-o,--output", call.output, "The header to write")->type_name("PATH")->required();
  pass_option(command, call.report, "prefix", "NAME",
              "Start the header's names with this; the default is from the file's name");
  pass_flag(command, call.report, "arena", "Also give each activation's offset in one arena");
  pass_flag(command, call.report, "layout", "Also give one arena for all sizes in the --dim ranges, to allocate once");
  pass_option(command, call.report, "alignment", "BYTES", "Of the arena's offsets; the default is 64");
}

void add_rewriting(CLI::App& command, Invocation& call) {
  pass_flag(command, call.inference, "equal-names", "Input sizes with the same name are always equal");
  command.add_option("-o,--output", call.output, "The file to write, which may be the model's own")
      ->type_name("PATH")
      ->required();
}

void define_annotate(CLI::App& command, Invocation& call) {
  add_model(command, call, "MODEL,--input", "An ONNX file; give it either as MODEL or with --input");
  add_rewriting(command, call);
}

void define_simplify(CLI::App& command, Invocation& call) {
  command.add_option("MODEL", call.model, "An ONNX file, or a folder that holds one")->type_name("PATH")->required();
  add_rewriting(command, call);
  pass_option(command, call.inference, "input", "NAME=N,N...",
              "Fix an input's shape: x=1x3x224x224; NAME may be a glob");
  add_statements(command, call);
  add_packs(command, call);
}

void define_ops(CLI::App& command, Invocation& call) {
  add_format(command, call);
  add_packs(command, call);
}

void define_new_pack(CLI::App& command, Invocation& call) {
  define_new_pack_options(command, call.pack);
  add_packs(command, call);
}

void define_test(CLI::App& command, Invocation& call) {
  define_test_options(command, call.pack);
  add_packs(command, call);
}

struct CommandRow {
  Command command;
  const char* name;
  const char* help;
  void (*define)(CLI::App&, Invocation&);
};

constexpr CommandRow kCommands[] = {
    {Command::infer, "infer", "Give each shape as a formula, with the conditions on the input sizes", define_infer},
    {Command::check, "check", "Say whether given input sizes, or all those in the --dim ranges, work, and if not, why",
     define_check},
    {Command::diff, "diff", "Prove that a new model takes all that an old one does, with the same shapes", define_diff},
    {Command::explain, "explain", "Show how a value's shape came about", define_explain},
    {Command::ranges, "ranges", "Give the least and greatest shapes, and the peak memory", define_ranges},
    {Command::cost, "cost", "Give the multiply-accumulates, and the bytes of weights, inputs and outputs", define_cost},
    {Command::guard, "guard", "Write a C header that checks requests without the library", define_guard},
    {Command::annotate, "annotate", "Write the shapes into an ONNX model", define_annotate},
    {Command::simplify, "simplify", "Rebuild an ONNX model's size arithmetic with few nodes", define_simplify},
    {Command::ops, "ops", "List the ops that have a rule, with their packs", define_ops},
    {Command::new_pack, "new-pack", "Start a pack of rules for your own ops", define_new_pack},
    {Command::test, "test", "Run the tests in a rule file, with no model", define_test},
};

}  // namespace

std::variant<Invocation, Notice> parse_command_line(int argc, const char* const* argv) {
  Invocation call;
  CLI::App app("Symbolic shape inference for Paddle and ONNX models", "symshape");
  app.footer(
      "Exit status: 0 fine; 1 the model, or these sizes, cannot run; 2 bad usage or an unreadable file;\n3 symshape "
      "cannot tell.");
  app.set_version_flag("--version", std::string("symshape ") + symshape_version());
  define_include_dir_flag(app);
  app.require_subcommand(0, 1);
  for (const CommandRow& row : kCommands) {
    // Only the command that is named gets its options, which keeps start-up short.
    CLI::App* command = app.add_subcommand(row.name, row.help);
    command->preparse_callback([&call, &row, command](size_t /*arguments*/) {
      call.command = row.command;
      row.define(*command, call);
    });
  }
  try {
    app.parse(argc, argv);
    if (app.get_subcommands().empty()) throw CLI::RequiredError("A command");
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text);
    return Notice{text.str()};
  } catch (const CLI::ParseError& error) {
    const std::string command = app.get_subcommands().empty() ? "" : app.get_subcommands()[0]->get_name() + " ";
    throw Error(SYMSHAPE_BAD_ARGUMENT, (error.what() + ("; see 'symshape " + command + "--help'")).c_str());
  }
  if (call.command == Command::infer) call.report.add({"title", call.model.substr(call.model.rfind('/') + 1)});
  return call;
}

}  // namespace symshape::cli
