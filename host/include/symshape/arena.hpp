// Owning types over arena.h, for C++17.
#pragma once

#include <string>
#include <vector>

#include "symshape/arena.h"
#include "symshape/symshape.hpp"

namespace symshape {

class Graph : public detail::Handle<symshape_graph, symshape_graph_free> {
 public:
  explicit Graph(const Analysis& analysis)
      : Handle(detail::result_of<symshape_graph*>(symshape_graph_create, analysis.raw())) {}

  [[nodiscard]] const symshape_graph_info& info() const {
    return *detail::result_of<const symshape_graph_info*>(symshape_graph_describe, raw());
  }
};

// A plan that also lays out an arena for each request.
class ArenaPlan : public detail::Handle<symshape_plan, symshape_plan_free> {
 public:
  // One thread's room for running it. After a run that is not invalid, it has the chosen values and the arena.
  class Scratch {
   public:
    explicit Scratch(const ArenaPlan& plan)
        : buffers(plan.info().value_count), words_(plan.info().scratch_bytes / sizeof(int64_t)) {}
    // The buffers and the arena point into it, so it cannot be copied.
    Scratch(Scratch&&) = default;
    Scratch& operator=(Scratch&&) = default;
    ~Scratch() = default;

    std::vector<symshape_buffer> buffers;
    symshape_arena arena{};

   private:
    friend class ArenaPlan;
    std::vector<int64_t> words_;
  };

  // The buffers are the model's outputs.
  explicit ArenaPlan(const Analysis& analysis, size_t alignment = SYMSHAPE_DEFAULT_ALIGNMENT)
      : Handle(detail::result_of<symshape_plan*>(symshape_plan_create_arena, analysis.raw(), nullptr, size_t{0},
                                                 alignment)) {}
  // The buffers are the values with these names.
  ArenaPlan(const Analysis& analysis, const std::vector<std::string>& values,
            size_t alignment = SYMSHAPE_DEFAULT_ALIGNMENT)
      : Handle(create(analysis, values, alignment)) {}

  [[nodiscard]] const symshape_plan_info& info() const {
    return *detail::result_of<const symshape_plan_info*>(symshape_plan_describe, raw());
  }
  symshape_verdict run(const symshape_input* inputs, size_t count, Scratch& scratch) const {
    return detail::result_of<symshape_verdict>(symshape_plan_run_arena, raw(), inputs, count, scratch.words_.data(),
                                               scratch.words_.size() * sizeof(int64_t), scratch.buffers.data(),
                                               scratch.buffers.size(), &scratch.arena);
  }

 private:
  static symshape_plan* create(const Analysis& analysis, const std::vector<std::string>& values, size_t alignment) {
    std::vector<const char*> names = detail::c_strings(values);
    names.push_back(nullptr);  // so that the array is there even without a name
    return detail::result_of<symshape_plan*>(symshape_plan_create_arena, analysis.raw(), names.data(), values.size(),
                                             alignment);
  }
};

// One arena for all requests in the analysis's ranges.
class Layout : public detail::Handle<symshape_layout, symshape_layout_free> {
 public:
  explicit Layout(const Analysis& analysis, size_t alignment = SYMSHAPE_DEFAULT_ALIGNMENT)
      : Handle(detail::result_of<symshape_layout*>(symshape_layout_create, analysis.raw(), alignment)) {}

  [[nodiscard]] const symshape_arena& arena() const {
    return *detail::result_of<const symshape_arena*>(symshape_layout_describe, raw());
  }
};

inline void report_guard(const Analysis& analysis, const Writer& writer, const Options& options = {}) {
  detail::report(symshape_report_guard, options, writer, analysis.raw());
}

inline void guard_file(const Analysis& analysis, const std::string& output_path, const Options& options = {}) {
  const std::vector<symshape_option> given = options.raw();
  detail::throw_unless_ok(symshape_guard_file(analysis.raw(), given.data(), given.size(), output_path.c_str()));
}

}  // namespace symshape
