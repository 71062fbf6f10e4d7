// How well numbers from 0 to 1 foretell what turned out true. The order of the guesses, even of
// equal ones, never matters.
#pragma once

#include <vector>

#include "tgc/score.hpp"

namespace tgc::check {

struct Guess {
  double probability = 0;
  bool right = false;
};

/// The mean, over the `right` items among `all`, of the precision at each one's probability. Items
/// with no guess have the probability 0. `right` is at least 1.
double average_precision(std::vector<Guess> guesses, Node right, Node all);

/// From the least sure to the surest. Where `bins` does not divide the guesses, the first bins have
/// one more, and empty ones are left out. Equal guesses share their outcomes across a boundary.
std::vector<ReliabilityBin> reliability_bins(std::vector<Guess> guesses, int bins);

}  // namespace tgc::check
