// Moves a residual network's stray amounts to their outlets, by the push-relabel of
// kernels/items/push_relabel.hpp. Searches and runs of pushes take turns.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <vector>

#include "src/solvers/shrink/residual_network.hpp"

namespace tgc {

struct DrainRound;

class Drain {
 public:
  /// Takes the work that was just done, in visits to arcs, and tells whether to go on.
  using Proceed = std::function<bool(Offset visits)>;

  struct Survey {
    Amount stray_excess = 0;
    Amount stray_deficit = 0;
    Amount cancelled = 0;  ///< The magnitudes of the costs less those of the excesses.

    /// Half of the distance between the sides' objective and the flows' bound.
    [[nodiscard]] Amount stray() const { return stray_excess + stray_deficit; }
  };

  enum class Outcome {
    kMoved,   ///< Some stray amounts could move, and more may.
    kStuck,   ///< All stray amounts are on open nodes, and every other node's side is proved.
    kHalted,  ///< By `proceed`, or as the network is too thin. The flows and sides are valid.
  };

  explicit Drain(ResidualNetwork& network);

  /// The device memory for each node.
  static constexpr double kNodeBytes = 28;

  /// It must come before each `step`.
  Survey survey();

  /// One search, and the pushes that its levels are good for.
  Outcome step(const Proceed& proceed);

  /// After a step that was stuck: the open nodes and the arcs out of them.
  [[nodiscard]] Offset open_size() const { return open_size_; }

 private:
  [[nodiscard]] DrainRound round(int index);
  [[nodiscard]] bool search(const Proceed& proceed);
  [[nodiscard]] bool push(const Proceed& proceed);

  ResidualNetwork& network_;
  Offset launch_visits_;
  int launches_;  ///< In each of the plans that repeat.
  std::array<Buffer<Node>, 2> lists_;
  int tray_size_;
  Buffer<Node> trays_, proposed_;
  Buffer<Amount> held_;
  Buffer<Offset> figures_;
  std::unique_ptr<Plan> list_outlets_, spread_, list_strays_, push_;
  Offset open_size_ = 0;
};

}  // namespace tgc
