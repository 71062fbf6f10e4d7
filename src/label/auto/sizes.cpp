// Meets the classes' sizes on the device; the host sees only their counts. Shifts of the scores,
// which are the sizes' dual variables, are found by RPROP (Riedmiller and Braun, "A direct adaptive
// method for faster backpropagation learning", 1993). The cheapest moves then meet them exactly.
#include <algorithm>
#include <numeric>

#include "src/label/auto/stages.hpp"

namespace tgc {
namespace {

/// How many rows each class may lose, and may gain.
struct Quotas {
  std::vector<Node> gives, takes;
  Offset wanted = 0;  ///< The moves that the bounds still need; 0 when they are met.
};

/// Classes over their bounds come first, and then those under them.
Quotas quotas_for(std::span<const SizeBounds> sizes, std::span<const Offset> counts) {
  bool over = false;
  for (std::size_t label = 0; label < sizes.size(); ++label)
    over |= counts[label] > sizes[label].high;
  Quotas quotas;
  for (std::size_t label = 0; label < sizes.size(); ++label) {
    const auto excess =
        static_cast<Node>(counts[label] - (over ? sizes[label].high : sizes[label].low));
    quotas.gives.push_back(std::max(excess, 0));
    quotas.takes.push_back(std::max(-excess, 0));
    quotas.wanted += over ? quotas.gives.back() : quotas.takes.back();
  }
  return quotas;
}

class Mover {
 public:
  Mover(AutoState& state, const ScoreMatrix& scores)
      : state_(state),
        device_(state.device()),
        scores_(scores),
        gives_(device_, state.classes),
        takes_(device_, state.classes),
        target_(device_, state.rows()),
        order_(device_, state.rows()),
        grouped_(device_, state.rows()),
        keys_(device_, state.rows()),
        moved_(device_) {}

  /// Makes the cheapest moves within the quotas, and returns whether there were any. With `forced`,
  /// a row may go to a class for which it has no score.
  bool move(const Quotas& quotas, bool forced) {
    gives_.upload(quotas.gives);
    takes_.upload(quotas.takes);
    std::vector<Node> listed;
    for (Node label = 0; forced && label < state_.classes; ++label) {
      if (quotas.takes[label] > 0) listed.push_back(label);
    }
    const Buffer<Node> takers(device_, listed);
    state_.on_rows(ProposeMoves{state_.view(), scores_, state_.labels, gives_, takes_, takers,
                                target_, keys_});
    run_each(device_, state_.rows(), Progression{0, 1, order_}, 1);
    device_.sort_by_key(keys_, order_);
    // The side with less to spare is rationed first, or the other would keep moves that it drops.
    const bool few_give =
        std::reduce(quotas.gives.begin(), quotas.gives.end(), Offset{0}) == quotas.wanted;
    for (const bool by_source : {few_give, !few_give}) {
      grouped_.copy_from(order_);
      run_each(device_, state_.rows(),
               KeyMoves{grouped_, target_, by_source ? state_.labels : target_, keys_}, 4);
      device_.sort_by_key(keys_, grouped_);
      run_each(device_, state_.rows(),
               RationMoves{grouped_, keys_, by_source ? gives_ : takes_, target_}, 4);
    }
    run_each(device_, state_.rows(), Overwrite{target_, state_.labels, moved_.view()}, 2);
    return moved_.take() != 0;
  }

  /// Where no giver has a score for a taker, moves rows one class nearer to one, if any way leads
  /// there. Returns whether one does.
  bool relay(const Quotas& quotas) {
    const Node classes = state_.classes;
    std::vector<Node> closeness(classes);
    for (Node label = 0; label < classes; ++label)
      closeness[label] = quotas.takes[label] > 0 ? classes : 0;
    Buffer<Node> on_device(device_, closeness);
    for (Node now = classes; std::ranges::count(closeness, now) > 0; --now) {
      state_.on_rows(TraceMoves{state_.view(), scores_, state_.labels, now, on_device});
      closeness = on_device.download();
      Quotas step = quotas;
      for (Node label = 0; label < classes; ++label) {
        if (closeness[label] != now - 1) step.gives[label] = 0;
        step.takes[label] = closeness[label] == now ? static_cast<Node>(quotas.wanted) : 0;
      }
      if (std::ranges::max(step.gives) > 0) return move(step, false);
    }
    return false;
  }

 private:
  AutoState& state_;
  Device& device_;
  const ScoreMatrix& scores_;
  Buffer<Node> gives_, takes_, target_, order_, grouped_;
  Buffer<std::uint32_t> keys_;
  Signal moved_;
};

}  // namespace

Buffer<float> shift_to_sizes(AutoState& state, ScoreMatrix& scores) {
  // A sample this large finds each class's share to about a percent, and moves do the rest.
  constexpr Offset kLeastSample = 1 << 16;
  constexpr Offset kSamplePerClass = 256;
  // Enough for a step to grow past any shift, and then to shrink below the sample's resolution.
  constexpr int kSteps = 40;
  if (state.result.sizes.empty() || state.watch.stopped()) return {};
  Device& device = state.device();
  const Offset stride = state.rows() / std::max(kLeastSample, kSamplePerClass * state.classes) | 1;
  std::vector<Node> listed;
  for (const SizeBounds& size : state.result.sizes)
    listed.insert(listed.end(), {size.low, size.high});
  const Buffer<Node> bounds(device, listed);
  Buffer<Offset> counts = zeros<Offset>(device, state.classes);
  Buffer<float> steps = zeros<float>(device, state.classes);
  Buffer<float> shifts = zeros<float>(device, state.classes);
  const Launch count =
      each((state.rows() - 1) / stride + 1,
           CountChoices{state.view(), scores, shifts, state.labels, stride, counts});
  run_all(device, {count});
  const std::vector<Offset> sampled = counts.download();
  const double scale =
      state.reached / std::max(std::reduce(sampled.begin(), sampled.end(), 0.0), 1.0);
  const auto step = device.plan(
      {each(state.classes, StepClassShifts{bounds, scale, counts, steps, shifts}), count});
  for (int done = 0; done < kSteps && !state.watch.stopped(); ++done) step->run();
  state.on_rows(AddClassShifts{state.view(), shifts, scores});
  return shifts;
}

void move_to_sizes(AutoState& state, const ScoreMatrix& scores) {
  // A round of moves fills or empties some class, so this many mean that relays go in circles.
  const int most_free_rounds = 64 + 4 * state.classes;
  std::optional<Mover> mover;
  for (int round = 0;; ++round) {
    const Quotas quotas = quotas_for(state.result.sizes, state.count_labels(state.labels));
    if (quotas.wanted == 0) return;
    if (!mover) mover.emplace(state, scores);
    const bool careful = round < most_free_rounds && state.components > 0;
    if (careful && (mover->move(quotas, false) || mover->relay(quotas))) continue;
    mover->move(quotas, true);
  }
}

}  // namespace tgc
