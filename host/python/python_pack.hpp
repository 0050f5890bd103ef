// Python functions as a pack on the ABI.
#pragma once

namespace symshape::python {

// Guards each function of the SDK that Python calls. A rule that the SDK has stopped stays stopped, even if it catches
// the exception.
struct InRunningRule {
  InRunningRule();
};

}  // namespace symshape::python
