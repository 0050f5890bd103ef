// Cutting a signal into frames, and the spectrum of one.
#pragma once

#include "symshape/pack.hpp"

namespace symshape {

inline Dim frame_count(Op& op, Dim signal_length, Dim frame_length, Dim hop) {
  op.require(hop >= 1, "the step between frames must be positive");
  op.require(frame_length <= signal_length, "the signal must be at least one frame long");
  return floor_div(signal_length - frame_length, hop) + 1;
}

// A real signal's spectrum is symmetric, so a one-sided transform keeps half.
inline Dim frequency_bins(Dim length, bool onesided) { return onesided ? floor_div(length, 2) + 1 : length; }

}  // namespace symshape
