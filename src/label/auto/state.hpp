// The state of the default labelling on the device. kernels/items/scores.hpp explains the terms.
#pragma once

#include <vector>

#include "src/base/coarsen/hierarchy.hpp"
#include "src/base/graph/device_arrays.hpp"
#include "src/label/request.hpp"
#include "src/label/trust/held_out.hpp"

namespace tgc {

/// A score for each row and lane; 0 outside the contested components, and in lanes with no class.
using ScoreMatrix = Buffer<float>;

/// What the probabilities are calibrated with. All of it comes from the same logits.
struct Evidence {
  std::vector<HeldOutLabel> labels;
  std::vector<Offset> margins;  ///< This and `choices` are as from CountMargins.
  Buffer<Node> choices;
  bool of_features = false;
};

/// Every statistic is taken within one component, so that each is labelled as it would be alone.
/// Only the probabilities draw on them all.
class AutoState {
 public:
  /// More classes share lanes, which bounds the time and the memory. A row can then weigh only one
  /// class of each lane, which costs accuracy where those overlap.
  static constexpr int kMostLanes = 48;

  /// Uploads the labels, finds the components, and gives each reached row its nearest label.
  explicit AutoState(const LabelRequest& request);

  [[nodiscard]] Device& device() const { return *graph.device; }
  [[nodiscard]] Offset rows() const { return graph.count(); }
  [[nodiscard]] Offset slots() const { return components * lanes; }
  [[nodiscard]] bool shares_lanes() const { return classes > lanes; }
  [[nodiscard]] StateView view() { return {component, fixed, slot_class, lane_class, lanes}; }
  [[nodiscard]] StateView held_out_view() const {
    return {held_out.component, {}, slot_class, {}, lanes};
  }
  [[nodiscard]] GivenRows given_view() const { return {given_rows, given_rank, given_peers}; }

  /// Whether the sizes leave so little freedom that no labelling can lower its cut by collapsing.
  [[nodiscard]] bool sizes_are_tight() const;
  [[nodiscard]] const AutoParameters::MboSchedule& schedule() const {
    return sizes_are_tight() ? parameters.tight : mixes_fast ? parameters.mixing : parameters.free;
  }

  /// Runs a kernel whose items are the rows, and which visits each one's lanes or entries.
  template <class K>
  void on_rows(const K& kernel) const {
    run_each(device(), rows(), kernel);
  }

  [[nodiscard]] ScoreMatrix new_scores() const { return zeros<float>(device(), rows() * lanes); }
  /// For each component, one over the scores' root mean square.
  [[nodiscard]] Buffer<float> inverse_spread(const ScoreMatrix& scores);
  /// The rows that have each class.
  [[nodiscard]] std::vector<Offset> count_labels(View<const Node> of_rows) const;

  /// Makes one contested component of all rows that have a label, in which every class competes and
  /// only the given rows are fixed. Only the cuts and the sizes can follow.
  void merge_components(const DeviceGraph& layout);

  const AutoParameters& parameters;
  const Watch& watch;
  int classes;
  int lanes;
  Node most_given = 0;      ///< Of one class.
  bool mixes_fast = false;  ///< Known once the labels are diffused.
  Offset components = 0;    ///< Those that are contested.
  Node reached = 0;
  /// Its sizes are set from the start. Each stage adds its iterations and warnings.
  LabelResult result;

  DeviceRows graph;
  Hierarchy hierarchy;  ///< Empty unless the graph is long.

  // For each row. `labels` is the answer so far.
  Buffer<Node> given, fixed, component, labels;
  Buffer<Node> backing;  ///< See FindBacking.
  Buffer<float> mass;
  Buffer<Node> lane_class;
  // For each given row.
  Buffer<Node> given_rows, given_rank, given_peers;
  // For each component.
  Buffer<double> nodes, mean_degree;
  Buffer<Offset> remotest;
  Buffer<float> units;
  // For each slot.
  Buffer<Node> slot_class;
  Buffer<Offset> slot_classes;

  /// The logits of every `stride`th given row, from the folds that lack it. They are not
  /// calibrated, since the calibration has seen those rows.
  struct HeldOut {
    Offset stride = 0;
    Buffer<Node> component;  ///< -1 for a row that could not be held out.
    Buffer<float> logits;
  };
  HeldOut held_out;
  Evidence evidence;
  RareLanes rare;  ///< Its *main* component is the largest contested one, once there is evidence.

 private:
  void list_given(const DeviceGraph& layout, std::span<const std::int32_t> of_node,
                  std::span<const Node> counts);
  void find_components(const DeviceGraph& layout, const LabelRequest& request);
  void measure_components(const DeviceGraph& layout);
  void fill_slots();
  void follow_nearest();

  Buffer<float> squeezed_weights_, squeezed_degree_;
};

}  // namespace tgc
