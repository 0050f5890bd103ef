// Writes one analysis's formulas in the symbols of another.
#pragma once

#include <map>
#include <optional>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "core/infer/analysis.hpp"

namespace symshape::core {

class Translation {
 public:
  // A size that depends on data has no counterpart as such. It stands for the first of the target's that has the same
  // bounds, so two formulas that come out equal are equal but for the data. By bounds and range.
  using DataSizes = std::map<std::tuple<std::optional<Expr>, std::optional<Expr>, int64_t, int64_t>, Expr>;

  // Both must outlive it.
  Translation(const Analysis& source, Algebra& target)
      : source_(source), target_(target), images_(source.symbols.size()) {}

  // Of an input symbol. Set them all before the first translation.
  std::optional<Expr>& image(SymbolId symbol) { return images_[symbol]; }
  // Gives the sizes that depend on data their images. If the source is the target's own analysis, it adds them.
  void match_data_sizes(Solver& solver, DataSizes& known, bool is_target);

  // Nothing if it mentions a symbol without an image, or outgrows the algebra.
  std::optional<Expr> operator()(Expr e);

 private:
  const Analysis& source_;
  Algebra& target_;
  std::vector<std::optional<Expr>> images_;  // by the source's SymbolId
  std::unordered_map<uint32_t, Expr> done_;
};

}  // namespace symshape::core
