// The options of a cut that returns the flows which prove it.
#pragma once

#include "tgc/cut.hpp"

namespace tgc {

inline CutOptions certified(Solver solver, double tol) {
  CutOptions options;
  options.solver = solver;
  options.tol = tol;
  options.flows = true;
  return options;
}

}  // namespace tgc
