// Proves conditions over all the sizes that meet some others, or finds the smallest sizes that break them.
#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "core/queries/request.hpp"
#include "core/queries/size_space.hpp"

namespace symshape::core {

class Prover {
 public:
  // The algebra is a copy of the analysis's. Both must outlive it.
  Prover(const Analysis& analysis, Algebra& algebra, std::vector<Cond> given)
      : algebra_(algebra), given_(std::move(given)), space_(analysis, algebra, given_) {}

  SizeSpace& space() { return space_; }

  // Whatever the data.
  bool proves(Cond condition);
  // The smallest sizes at which one of the conditions fails whatever the data. If there are none and that is settled,
  // each condition that the input sizes decide is proved.
  Sought refute(std::span<const Cond> conditions);

 private:
  bool is_plain_to_see(Cond condition);
  Sought where_fails(Cond condition);

  Algebra& algebra_;
  std::vector<Cond> given_;
  SizeSpace space_;
};

// The request that these sizes make, without the inputs that take no shape. It has contents only where asked.
std::vector<NamedInput> request_at(const Analysis& analysis, const Box& sizes, bool with_contents = false);

// Sizes of the space on either side of where a test stops passing, on the way from sizes that pass to sizes that fail.
// It is for what only a trial can tell, so it makes few.
std::pair<Box, Box> close_in(SizeSpace& space, Box passing, Box failing, const std::function<bool(const Box&)>& passes);

}  // namespace symshape::core
