// Computes formulas with few nodes, from the tensors whose shapes carry them and from the sizes computed so far.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/solver/solver.hpp"
#include "host/rewrite/simplify/emitter.hpp"

namespace symshape::host::onnx {

using Formulas = std::vector<core::Expr>;

// A small integer or bool tensor, all of whose elements are known.
struct Sizes {
  symshape_dtype dtype;
  std::vector<int64_t> dims;
  Formulas elements;

  static Sizes vector(Formulas elements);
  friend auto operator<=>(const Sizes&, const Sizes&) = default;
};

// Its scopes are the emitter's, and are opened and closed with them. Formulas are as the solver simplifies them.
class SizeBuilder {
 public:
  SizeBuilder(Emitter& emitter, core::Algebra& algebra, core::Solver& solver, int64_t opset)
      : emitter_(emitter), algebra_(algebra), solver_(solver), opset_(opset) {}

  void open() { scopes_.emplace_back(); }
  void close() { scopes_.pop_back(); }

  // Reading the shape of a tensor that the original does not read may keep a runtime from fusing across it, so such a
  // tensor is not preferred.
  void add_tensor(const std::string& name, Formulas dims, bool is_preferred);
  void add_sizes(const std::string& name, const Sizes& sizes);
  // Call this when the solver has learnt more.
  void refresh();

  // Nothing if a formula needs more than integer arithmetic, or a size that nothing carries. Nodes may have been added
  // even so, unless this is one of the ways of Emitter::cheapest.
  std::optional<std::string> build(const Sizes& sizes);

 private:
  // A tensor with these dimensions, or an int64 vector with these elements.
  struct Source {
    std::string name;
    Formulas sizes;
    bool is_tensor;
    bool is_preferred;
  };
  struct Scope {
    std::map<Sizes, std::string> built;
    std::vector<Source> sources;
    std::unordered_map<uint32_t, std::vector<size_t>> holders;  // by Expr::id: indices into `sources`
    std::set<std::pair<Formulas, bool>> shapes;
  };
  // How to get some sizes from one source, and about how many nodes that takes.
  struct Pick {
    std::optional<Source> source;
    int price;
  };

  void add_source(Source source);
  void list_holder(Scope& scope, size_t index);
  [[nodiscard]] const std::string* find(const Sizes& sizes) const;
  [[nodiscard]] bool are_constant(std::span<const core::Expr> formulas) const;
  [[nodiscard]] Pick pick(const Sizes& sizes) const;
  [[nodiscard]] int price_from(const Source& source, const Sizes& sizes) const;
  std::string take(const Source& source, const Sizes& sizes);
  std::optional<std::string> build_new(const Sizes& sizes);
  std::optional<std::string> build_vector(const Formulas& elements);
  std::string constant(symshape_dtype dtype, std::span<const int64_t> dims, std::span<const int64_t> elements);
  std::string emit(std::string op, std::vector<std::string> inputs, std::vector<AttributeTree> attributes = {});

  // In size_arithmetic.cpp. These give one number, as a tensor of these dimensions.
  struct Step {
    const char* op;
    core::Expr left;
    core::Expr right;
  };
  std::optional<std::string> compute(core::Expr number, const std::vector<int64_t>& dims);
  std::optional<Step> step_from_held(core::Expr number, const std::vector<int64_t>& dims);
  std::optional<Step> last_step(core::Expr number);
  [[nodiscard]] Formulas held_lately() const;

  static constexpr int kNode = 4;  // a node's price, which leaves room to break ties
  static constexpr int kNotHeld = 1000;

  Emitter& emitter_;
  core::Algebra& algebra_;
  core::Solver& solver_;
  int64_t opset_;
  std::vector<Scope> scopes_;
};

}  // namespace symshape::host::onnx
