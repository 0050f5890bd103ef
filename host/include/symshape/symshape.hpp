// The embedding API for C++17: owning types over symshape.h, whose rules on threads and lifetimes hold here too.
// A failure is a symshape::Error.
#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "symshape/symshape.h"

namespace symshape {

class Error : public std::runtime_error {
 public:
  Error(symshape_status status, const char* message) : std::runtime_error(message), status_(status) {}
  [[nodiscard]] symshape_status status() const { return status_; }

 private:
  symshape_status status_;
};

// By its name on the command line: {"dim", "batch=1..8"}, or {"ignore-declared"} for a flag.
class Option {
 public:
  Option(std::string name) : name_(std::move(name)) {}
  Option(std::string name, std::string value) : name_(std::move(name)), value_(std::move(value)), is_flag_(false) {}
  [[nodiscard]] symshape_option raw() const { return {name_.c_str(), is_flag_ ? nullptr : value_.c_str()}; }

 private:
  std::string name_;
  std::string value_;
  bool is_flag_ = true;
};

// A list of options: {{"format", "json"}, {"timings"}}.
class Options {
 public:
  Options() = default;
  Options(std::initializer_list<Option> options) : options_(options) {}
  void add(Option option) { options_.push_back(std::move(option)); }
  [[nodiscard]] std::vector<symshape_option> raw() const {
    std::vector<symshape_option> all;
    all.reserve(options_.size());
    for (const Option& option : options_) all.push_back(option.raw());
    return all;
  }

 private:
  std::vector<Option> options_;
};

// Takes a report piece by piece. What it throws reaches the caller.
using Writer = std::function<void(std::string_view)>;

inline Writer append_to(std::string& text) {
  return [&text](std::string_view piece) { text += piece; };
}

namespace detail {

inline void throw_unless_ok(symshape_status status) {
  if (status != SYMSHAPE_OK) throw Error(status, symshape_last_error());
}

// For the functions whose last parameter is their result.
template <class Result, class Function, class... Arguments>
Result result_of(Function function, Arguments... arguments) {
  Result result{};
  throw_unless_ok(function(arguments..., &result));
  return result;
}

// Runs call(writer, context), and carries the writer's exception around the C code.
template <class Call>
void with_writer(const Writer& writer, Call call) {
  struct Context {
    const Writer& writer;
    std::exception_ptr thrown;
  } context{writer, nullptr};
  const symshape_writer write = [](void* raw, const char* bytes, size_t size) {
    try {
      static_cast<Context*>(raw)->writer({bytes, size});
      return 0;
    } catch (...) {
      static_cast<Context*>(raw)->thrown = std::current_exception();
      return 1;
    }
  };
  const symshape_status status = call(write, &context);
  if (context.thrown) std::rethrow_exception(context.thrown);
  throw_unless_ok(status);
}

// For the functions that end with options and a writer.
template <class Function, class... Arguments>
void report(Function function, const Options& options, const Writer& writer, Arguments... arguments) {
  const std::vector<symshape_option> raw = options.raw();
  with_writer(writer, [&](symshape_writer write, void* context) {
    return function(arguments..., raw.data(), raw.size(), write, context);
  });
}

inline std::vector<const char*> c_strings(const std::vector<std::string>& strings) {
  std::vector<const char*> pointers;
  pointers.reserve(strings.size());
  for (const std::string& string : strings) pointers.push_back(string.c_str());
  return pointers;
}

template <class Raw, void (*free_handle)(Raw*)>
class Handle {
 public:
  // Takes ownership.
  explicit Handle(Raw* raw) : raw_(raw) {}
  [[nodiscard]] Raw* raw() const { return raw_.get(); }

 private:
  struct Free {
    void operator()(Raw* raw) const { free_handle(raw); }
  };
  std::unique_ptr<Raw, Free> raw_;
};

}  // namespace detail

class Model : public detail::Handle<symshape_model, symshape_model_free> {
 public:
  using Handle::Handle;
  static Model from_path(const std::string& path) {
    return Model(detail::result_of<symshape_model*>(symshape_model_from_path, path.c_str()));
  }
  static Model from_bytes(std::string_view bytes) {
    return Model(detail::result_of<symshape_model*>(symshape_model_from_bytes, bytes.data(), bytes.size()));
  }
};

class Builder : public detail::Handle<symshape_builder, symshape_builder_free> {
 public:
  using Names = std::vector<std::string>;

  Builder() : Handle(detail::result_of<symshape_builder*>(symshape_builder_create)) {}

  Builder& add_input(const std::string& name, const symshape_declaration& type) {
    return step(symshape_builder_add_input(raw(), name.c_str(), &type));
  }
  Builder& add_constant(const std::string& name, const symshape_declaration& type) {
    return step(symshape_builder_add_constant(raw(), name.c_str(), &type));
  }
  Builder& add_op(const std::string& op, int64_t version, const Names& operands, const Names& results,
                  const std::string& scope = {}) {
    return step(symshape_builder_add_op(raw(), op.c_str(), version, scope.c_str(), detail::c_strings(operands).data(),
                                        operands.size(), detail::c_strings(results).data(), results.size()));
  }
  Builder& add_attribute(const std::string& name, const symshape_attribute& attribute) {
    return step(symshape_builder_add_attribute(raw(), name.c_str(), &attribute));
  }
  Builder& add_value_attribute(const std::string& name, const symshape_declaration& value) {
    return step(symshape_builder_add_value_attribute(raw(), name.c_str(), &value));
  }
  Builder& begin_region(const Names& arguments) {
    return step(symshape_builder_begin_region(raw(), detail::c_strings(arguments).data(), arguments.size()));
  }
  Builder& end_region(const Names& yields) {
    return step(symshape_builder_end_region(raw(), detail::c_strings(yields).data(), yields.size()));
  }
  Builder& add_output(const std::string& name) { return step(symshape_builder_add_output(raw(), name.c_str())); }
  Model finish() { return Model(detail::result_of<symshape_model*>(symshape_builder_finish, raw())); }

 private:
  Builder& step(symshape_status status) {
    detail::throw_unless_ok(status);
    return *this;
  }
};

// Options whose values may be numbers. They point to the caller's strings and arrays.
using Settings = std::vector<symshape_setting>;

class Answer : public detail::Handle<symshape_answer, symshape_answer_free> {
 public:
  using Handle::Handle;

  [[nodiscard]] const symshape_answer_info& info() const {
    return *detail::result_of<const symshape_answer_info*>(symshape_answer_describe, raw());
  }
  void report(const Writer& writer, const Options& options = {}) const {
    detail::report(symshape_report_answer, options, writer, raw());
  }
};

class Analysis : public detail::Handle<symshape_analysis, symshape_analysis_free> {
 public:
  using Handle::Handle;

  [[nodiscard]] const symshape_analysis_info& info() const {
    return record<symshape_analysis_info>(symshape_analysis_describe);
  }
  [[nodiscard]] const symshape_value_info& input(size_t index) const {
    return record<symshape_value_info>(symshape_analysis_input, index);
  }
  [[nodiscard]] const symshape_value_info& output(size_t index) const {
    return record<symshape_value_info>(symshape_analysis_output, index);
  }
  [[nodiscard]] const symshape_value_info& value(size_t index) const {
    return record<symshape_value_info>(symshape_analysis_value, index);
  }
  [[nodiscard]] const symshape_value_info& find_value(const std::string& name) const {
    return record<symshape_value_info>(symshape_analysis_find_value, name.c_str());
  }
  [[nodiscard]] const symshape_symbol_info& symbol(size_t index) const {
    return record<symshape_symbol_info>(symshape_analysis_symbol, index);
  }
  [[nodiscard]] const symshape_condition_info& condition(size_t index) const {
    return record<symshape_condition_info>(symshape_analysis_condition, index);
  }
  [[nodiscard]] const symshape_note_info& note(size_t index) const {
    return record<symshape_note_info>(symshape_analysis_note, index);
  }

  // Null if no sizes that work were found.
  [[nodiscard]] const symshape_condition_info* works() const {
    return detail::result_of<const symshape_condition_info*>(symshape_analysis_works, raw());
  }

  [[nodiscard]] Answer check(const Settings& settings) const {
    return ask(symshape_ask_check, settings.data(), settings.size());
  }
  // This is the old model.
  [[nodiscard]] Answer diff(const Analysis& new_model, const Settings& settings = {}) const {
    return ask(symshape_ask_diff, new_model.raw(), settings.data(), settings.size());
  }
  [[nodiscard]] Answer explain(const std::string& value) const { return ask(symshape_ask_explain, value.c_str()); }
  [[nodiscard]] Answer ranges(const Settings& settings = {}) const {
    return ask(symshape_ask_ranges, settings.data(), settings.size());
  }
  [[nodiscard]] Answer cost(const Settings& settings = {}) const {
    return ask(symshape_ask_cost, settings.data(), settings.size());
  }

  void report_infer(const Writer& writer, const Options& options = {}) const {
    detail::report(symshape_report_infer, options, writer, raw());
  }
  // With no `inputs`, the request is in the options named "input".
  symshape_verdict report_check(const std::vector<symshape_input>& inputs, const Writer& writer,
                                const Options& options = {}) const {
    symshape_verdict verdict = SYMSHAPE_VERDICT_UNDECIDED;
    const auto check = [&verdict](auto... arguments) { return symshape_report_check(arguments..., &verdict); };
    detail::report(check, options, writer, raw(), inputs.empty() ? nullptr : inputs.data(), inputs.size());
    return verdict;
  }
  void report_explain(const std::string& value, const Writer& writer, const Options& options = {}) const {
    detail::report(symshape_report_explain, options, writer, raw(), value.c_str());
  }
  void report_ranges(const Writer& writer, const Options& options = {}) const {
    detail::report(symshape_report_ranges, options, writer, raw());
  }

  void annotate_file(const std::string& model_path, const std::string& output_path) const {
    detail::throw_unless_ok(symshape_annotate_file(raw(), model_path.c_str(), output_path.c_str()));
  }
  void annotate_bytes(std::string_view model, const Writer& writer) const {
    detail::with_writer(writer, [&](symshape_writer write, void* context) {
      return symshape_annotate_bytes(raw(), model.data(), model.size(), write, context);
    });
  }

 private:
  template <class Function, class... Arguments>
  Answer ask(Function function, Arguments... arguments) const {
    return Answer(detail::result_of<symshape_answer*>(function, raw(), arguments...));
  }
  template <class Record, class Function, class... Arguments>
  const Record& record(Function function, Arguments... arguments) const {
    return *detail::result_of<const Record*>(function, raw(), arguments...);
  }
};

class Plan : public detail::Handle<symshape_plan, symshape_plan_free> {
 public:
  // One thread's room for running a plan. After a run that is not invalid, `buffers` has the chosen values.
  class Scratch {
   public:
    explicit Scratch(const Plan& plan)
        : buffers(plan.info().value_count),
          words_((plan.info().scratch_bytes + sizeof(int64_t) - 1) / sizeof(int64_t)) {}
    // The buffers point into it, so it cannot be copied.
    Scratch(Scratch&&) = default;
    Scratch& operator=(Scratch&&) = default;
    ~Scratch() = default;

    std::vector<symshape_buffer> buffers;

   private:
    friend class Plan;
    std::vector<int64_t> words_;
  };

  // For the model's outputs.
  explicit Plan(const Analysis& analysis)
      : Handle(detail::result_of<symshape_plan*>(symshape_plan_create, analysis.raw(), nullptr, size_t{0})) {}
  // For the values with these names. With none, it only checks.
  Plan(const Analysis& analysis, const std::vector<std::string>& values) : Handle(create(analysis, values)) {}

  [[nodiscard]] const symshape_plan_info& info() const {
    return *detail::result_of<const symshape_plan_info*>(symshape_plan_describe, raw());
  }
  symshape_verdict run(const symshape_input* inputs, size_t count, Scratch& scratch) const {
    return detail::result_of<symshape_verdict>(symshape_plan_run, raw(), inputs, count, scratch.words_.data(),
                                               scratch.words_.size() * sizeof(int64_t), scratch.buffers.data(),
                                               scratch.buffers.size());
  }

 private:
  static symshape_plan* create(const Analysis& analysis, const std::vector<std::string>& values) {
    std::vector<const char*> names = detail::c_strings(values);
    names.push_back(nullptr);  // so that the array is there even without a name
    return detail::result_of<symshape_plan*>(symshape_plan_create, analysis.raw(), names.data(), values.size());
  }
};

class Engine : public detail::Handle<symshape_engine, symshape_engine_free> {
 public:
  explicit Engine(uint32_t packs = SYMSHAPE_PACKS_BUILT_IN | SYMSHAPE_PACKS_FROM_ENVIRONMENT,
                  symshape_logger logger = nullptr, void* context = nullptr)
      : Handle(detail::result_of<symshape_engine*>(symshape_engine_create, packs, logger, context)) {}

  void load_packs(const std::string& path) { detail::throw_unless_ok(symshape_engine_load_packs(raw(), path.c_str())); }
  void add_pack(const symshape_pack& pack) { detail::throw_unless_ok(symshape_engine_add_pack(raw(), &pack)); }

  [[nodiscard]] Analysis infer(const Model& model, const Options& options = {}) const {
    const std::vector<symshape_option> given = options.raw();
    return Analysis(
        detail::result_of<symshape_analysis*>(symshape_infer, raw(), model.raw(), given.data(), given.size()));
  }
  [[nodiscard]] Analysis infer_with(const Model& model, const Settings& settings) const {
    return Analysis(detail::result_of<symshape_analysis*>(symshape_infer_with, raw(), model.raw(), settings.data(),
                                                          settings.size()));
  }
  symshape_node_counts simplify_file(const std::string& model_path, const std::string& output_path,
                                     const Settings& settings = {}) const {
    return detail::result_of<symshape_node_counts>(symshape_simplify_file, raw(), model_path.c_str(),
                                                   output_path.c_str(), settings.data(), settings.size());
  }
  symshape_node_counts simplify_bytes(std::string_view model, const Writer& writer,
                                      const Settings& settings = {}) const {
    symshape_node_counts counts{};
    detail::with_writer(writer, [&](symshape_writer write, void* context) {
      return symshape_simplify_bytes(raw(), model.data(), model.size(), settings.data(), settings.size(), write,
                                     context, &counts);
    });
    return counts;
  }
  void report_ops(const Writer& writer, const Options& options = {}) const {
    detail::report(symshape_report_ops, options, writer, raw());
  }
  // What is wrong, or nothing.
  [[nodiscard]] std::string test_op(const std::string& op, const Settings& settings) {
    std::string fault;
    detail::with_writer(append_to(fault), [&](symshape_writer write, void* context) {
      return symshape_test_op(raw(), op.c_str(), settings.data(), settings.size(), write, context);
    });
    return fault;
  }
  // Gives how many of its tests fail.
  size_t test_rule_file(const std::string& path, const Writer& writer) {
    size_t failures = 0;
    detail::with_writer(writer, [&](symshape_writer write, void* context) {
      return symshape_test_rule_file(raw(), path.c_str(), write, context, &failures);
    });
    return failures;
  }
};

inline void new_pack(const std::string& folder, const Analysis* analysis = nullptr) {
  detail::throw_unless_ok(symshape_new_pack(folder.c_str(), analysis == nullptr ? nullptr : analysis->raw()));
}

inline void start_pack(const std::string& path, const std::string& kind, const Analysis* analysis,
                       const Writer& writer) {
  detail::with_writer(writer, [&](symshape_writer write, void* context) {
    return symshape_start_pack(path.c_str(), kind.c_str(), analysis == nullptr ? nullptr : analysis->raw(), write,
                               context);
  });
}
inline std::string include_folder() {
  std::string folder;
  detail::with_writer(append_to(folder), symshape_include_folder);
  return folder;
}

}  // namespace symshape
