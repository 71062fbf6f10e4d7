#include "src/solvers/shrink/drain.hpp"

#include <algorithm>
#include <utility>

#include "kernels/device/items.hpp"

namespace tgc {
namespace {

/// After this many rounds the lists and their sizes are back in their first places.
constexpr int kDrainCycle = 2 * DrainFigure::kTurns;

/// What a launch costs even with an empty list, in visits to arcs. The least is a CPU's price. A
/// GPU visits far more in that time, which counts on a large network.
Offset visits_of_a_launch(Offset network_size) {
  constexpr Offset kLeast = 500;
  constexpr Offset kMostLaunchesInAPass = 8000;
  return std::max(kLeast, network_size / kMostLaunchesInAPass);
}

/// A network is too thin for rounds in parallel when a search takes more than this many levels, and
/// their launches cost more than these passes.
constexpr Offset kThinLevels = 1000;
constexpr Offset kThinPasses = 4;

/// The launches between two looks at the figures. A look makes a GPU wait and lets a CPU's threads
/// fall asleep, so there are as many as cost a hundredth of a pass when they have nothing to do.
int launches_in_a_plan(Offset network_size) {
  constexpr Offset kLeast = Offset{2} * kDrainCycle;
  const Offset multiples = network_size / (100 * visits_of_a_launch(network_size) * kLeast);
  return static_cast<int>(kLeast * std::max<Offset>(multiples, 1));
}

/// The nodes that an item gathers before it appends them. A GPU's item seldom finds more.
constexpr int kCpuTray = 128;
constexpr int kGpuTray = 8;

/// Between two runs of plans.
bool list_is_empty(const std::vector<Offset>& figures) {
  return figures[DrainFigure::kSizes] + figures[DrainFigure::kSizes + WorkList::kSizeStride] == 0;
}

}  // namespace

Drain::Drain(ResidualNetwork& network)
    : network_(network),
      launch_visits_(visits_of_a_launch(network.size())),
      launches_(launches_in_a_plan(network.size())),
      lists_{Buffer<Node>(network.device(), network.nodes()),
             Buffer<Node>(network.device(), network.nodes())},
      tray_size_(network.shares().interleaved ? kGpuTray : kCpuTray),
      trays_(network.device(), network.shares().items * tray_size_),
      proposed_(network.device(), network.nodes()),
      held_(network.device(), network.nodes()),
      figures_(network.device(), DrainFigure::kCount) {
  Device& device = network.device();
  const Offset items = network.shares().items;
  // Even the larger rounds visit only a part of the network, so a small one is left to one thread.
  constexpr Offset kRoundsInAPass = 8;
  const auto launch = [&](const auto& kernel) {
    return each(items, kernel, 1 + network.size() / kRoundsInAPass / items);
  };
  // This round's next list is the first round's own.
  const DrainRound before = round(kDrainCycle - 1);
  list_outlets_ = device.plan({launch(ListOutlets{before})});
  list_strays_ =
      device.plan({launch(ListStrays{before}), launch(EndPushes{before, proposed_, held_})});
  std::vector<Launch> levels;
  std::vector<Launch> pushes;
  for (int index = 0; index < launches_; ++index) {
    levels.push_back(launch(SpreadLevel{round(index)}));
    pushes.push_back(index % 2 == 0 ? launch(PushStrays{round(index / 2), held_, proposed_})
                                    : launch(EndPushes{round(index / 2), proposed_, held_}));
  }
  spread_ = device.plan(levels);
  push_ = device.plan(pushes);
}

DrainRound Drain::round(int index) {
  const auto list = [&](int of_round) {
    const int first = DrainFigure::kListSizes * (of_round % DrainFigure::kTurns);
    return WorkList{lists_[of_round % 2],
                    figures_.view().part(DrainFigure::kSizes + first, DrainFigure::kListSizes)};
  };
  return {network_.shares(),           network_.view(), figures_,
          index % DrainFigure::kTurns, list(index),     list(index + 1),
          {trays_, tray_size_}};
}

Drain::Survey Drain::survey() {
  figures_.zero();
  list_outlets_->run();
  const std::vector<Offset> figures = figures_.download();
  return {figures[DrainFigure::kStrayExcess], figures[DrainFigure::kStrayDeficit],
          figures[DrainFigure::kCancelled]};
}

Drain::Outcome Drain::step(const Proceed& proceed) {
  if (!search(proceed)) return Outcome::kHalted;
  network_.device().zero(figures_.view().data, DrainFigure::kReached * sizeof(Offset));
  list_strays_->run();
  const std::vector<Offset> figures = figures_.download();
  open_size_ = figures[DrainFigure::kOpenNodes] + figures[DrainFigure::kOpenArcs];
  if (list_is_empty(figures)) return Outcome::kStuck;
  return push(proceed) ? Outcome::kMoved : Outcome::kHalted;
}

bool Drain::search(const Proceed& proceed) {
  if (!proceed(network_.size())) return false;
  Offset visits_left = kThinPasses * network_.size() + kThinLevels * launch_visits_;
  do {
    visits_left -= launches_ * launch_visits_;
    if (visits_left < 0 || !proceed(launches_ * launch_visits_)) return false;
    spread_->run();
  } while (!list_is_empty(figures_.download()));
  return true;
}

/// The levels go stale as amounts move. So the pushes stop when they have cost as much as a search.
bool Drain::push(const Proceed& proceed) {
  for (Offset plans = 1, work = 0; work < network_.size(); ++plans) {
    push_->run();
    const std::vector<Offset> figures = figures_.download();
    const Offset now = figures[DrainFigure::kVisits] + plans * launches_ * launch_visits_;
    if (!proceed(now - std::exchange(work, now))) return false;
    if (list_is_empty(figures)) break;
  }
  return true;
}

}  // namespace tgc
