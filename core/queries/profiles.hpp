// TensorRT's optimisation profiles: the least, usual and greatest request that an engine is built for.
#pragma once

#include <span>
#include <vector>

#include "core/queries/request.hpp"
#include "core/queries/size_space.hpp"

namespace symshape::core {

// Each of the three meets the contract, and min <= opt <= max throughout. They are by Profiles::inputs, and hold an
// input's shape, or its contents if those set sizes.
struct Profile {
  std::vector<std::vector<int64_t>> min, opt, max;
};

struct Profiles {
  std::vector<uint32_t> inputs;     // indices into Graph::inputs
  std::vector<Profile> profiles;    // none if nothing varies; several if sizes trade off against each other
  std::vector<SymbolId> uncovered;  // those with values that no profile takes
};

// `middle` sets opt: each entry is an input's shape, or one size by its name. Throws Error.
Profiles profiles_for(SizeSpace& space, std::span<const NamedInput> middle);

}  // namespace symshape::core
