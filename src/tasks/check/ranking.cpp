#include "src/tasks/check/ranking.hpp"

#include <algorithm>
#include <functional>
#include <span>

namespace tgc::check {
namespace {

/// Calls `use(probability, count, right)` for each run of equal guesses.
template <class Use>
void for_each_tie(std::span<const Guess> sorted, Use use) {
  for (auto first = sorted.begin(); first != sorted.end();) {
    const double probability = first->probability;
    const auto last = std::find_if(
        first, sorted.end(), [&](const Guess& guess) { return guess.probability != probability; });
    use(probability, static_cast<Node>(last - first),
        static_cast<double>(std::ranges::count(first, last, true, &Guess::right)));
    first = last;
  }
}

}  // namespace

double average_precision(std::vector<Guess> guesses, Node right, Node all) {
  std::erase_if(guesses, [](const Guess& guess) { return guess.probability == 0; });
  std::ranges::sort(guesses, std::greater(), &Guess::probability);
  double taken = 0;
  double found = 0;
  double sum = 0;
  for_each_tie(guesses, [&](double /*probability*/, Node count, double hits) {
    taken += count;
    found += hits;
    sum += hits * found / taken;
  });
  return (sum + (right - found) * right / all) / right;
}

std::vector<ReliabilityBin> reliability_bins(std::vector<Guess> guesses, int bins) {
  std::ranges::sort(guesses, {}, &Guess::probability);
  const auto all = static_cast<Node>(guesses.size());
  std::vector<ReliabilityBin> filled;
  Node room = 0;
  for_each_tie(guesses, [&](double probability, Node count, double hits) {
    for (Node left = count; left > 0;) {
      if (room == 0) {
        room = all / bins + (std::ssize(filled) < all % bins ? 1 : 0);
        filled.push_back({.nodes = room});
      }
      const Node taken = std::min(left, room);
      filled.back().confidence += probability * taken;
      filled.back().accuracy += hits * taken / count;
      left -= taken;
      room -= taken;
    }
  });
  for (ReliabilityBin& bin : filled) {
    bin.confidence /= bin.nodes;
    bin.accuracy /= bin.nodes;
  }
  return filled;
}

}  // namespace tgc::check
