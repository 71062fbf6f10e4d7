#include "src/label/rerun/local_update.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "src/label/auto/diffusion.hpp"
#include "src/label/auto/stages.hpp"
#include "src/label/rerun/parameters.hpp"

namespace tgc {
namespace {

class LocalUpdate {
 public:
  LocalUpdate(const LabelRequest& request, const Labelling& start)
      : request_(request),
        start_(start),
        layout_(request.prepared.state().layout()),
        state_(request),
        strength_{1 / static_cast<float>(request.classes)},
        labels_(upload_earlier(request)),
        confidence_(state_.device(), state_.rows()) {
    const auto earlier = [&](Node node, int /*lane*/) {
      return node < std::ssize(start.confidence) ? start.confidence[node] : 0;
    };
    layout_.write_nodes(confidence_, 1, earlier);
    // Features can give a row any class, whatever its component holds.
    const bool by_graph = request.features.empty();
    state_.on_rows(ResumeLabels{state_.view(), state_.given,
                                by_graph ? View<const Node>(state_.labels) : View<const Node>(),
                                strength_.confidence(rerun::kDecidedStrength), labels_,
                                confidence_});
  }

  /// Returns false if too many rows are open, or are outvoted.
  bool follow_neighbours() {
    const std::vector<Offset> sizes = state_.count_labels(labels_);
    const auto placed = static_cast<double>(std::reduce(sizes.begin(), sizes.end()));
    if (placed < (1 - rerun::kMostNewNodes) * state_.reached) return false;

    Votes votes = vote(state_.given, rerun::kOutvoted);
    // A small class that loses many rows never followed the edges, as a rare one does not.
    std::vector<Node> exempt(state_.classes, -1);
    double outvoted = 0;
    for (int label = 0; label < state_.classes; ++label) {
      const auto lost = static_cast<double>(votes.outvoted[label]);
      const auto size = static_cast<double>(sizes[label]);
      if (size < rerun::kSmallClass * placed &&
          lost > rerun::kMostOutvotedOfAClass * size + rerun::kFewNodes) {
        exempt[label] = label;
      } else {
        outvoted += lost;
      }
    }
    if (outvoted > rerun::kMostOutvoted * placed + rerun::kFewNodes) return false;
    if (std::ranges::max(exempt) >= 0) votes = vote_without(exempt, std::move(votes));

    for (int hops = 1;; ++hops) {
      labels_ = std::move(votes.labels);
      confidence_ = std::move(votes.confidence);
      if (!votes.filled || hops == rerun::kMostHops || state_.watch.stopped()) break;
      votes = {};
      votes = vote(state_.given, 1);
    }
    state_.on_rows(CloseOpenRows{state_.labels, strength_.guess, labels_, confidence_});
    return true;
  }

  /// Returns false if the surprises are of so many classes that a solve costs no more, or take
  /// too many rows.
  bool heed_surprises() {
    Device& device = state_.device();
    std::vector<Node> classes{-1};
    std::map<std::int32_t, Node> lane_of_class;
    for (Node node = 0; node < std::ssize(request_.given); ++node) {
      if (!is_surprise(node)) continue;
      const auto lane = static_cast<Node>(classes.size());
      if (lane_of_class.try_emplace(request_.given[node], lane).second) {
        classes.push_back(request_.given[node]);
      }
    }
    const auto lanes = static_cast<int>(classes.size());
    if (lanes == 1 || state_.components == 0) return true;
    if (lanes > AutoState::kMostLanes) return false;

    Buffer<Node> lane_of_row(device, state_.rows());
    layout_.write_nodes(lane_of_row, 1, [&](Node node, int /*lane*/) {
      return is_surprise(node) ? lane_of_class.at(request_.given[node]) : 0;
    });
    const Buffer<Node> class_of_lane(device, classes);
    Buffer<float> totals(device, state_.rows());
    const auto load = [&](const LaneBatch& batch, View<float> target) {
      device.zero(target.data, target.size * sizeof(float));
      run_each(device, state_.given_rows.size(),
               LoadSurprises{state_.component, batch, state_.given_view(), lane_of_row, target});
    };
    const auto use = [&](const LaneBatch& batch, View<const float> solution) {
      state_.on_rows(HeedSurprises{state_.view(), state_.given, batch, solution, class_of_lane,
                                   strength_, rerun::kFloor * static_cast<float>(state_.classes),
                                   rerun::kLeastShare, rerun::kExtraShare, totals, labels_,
                                   confidence_});
    };
    const std::vector<Offset> before = state_.count_labels(labels_);
    Diffusion(state_, {.rate = rerun::kRate, .lanes = lanes})
        .solve({.reduction = rerun::kReduction}, load, use);
    const std::vector<Offset> after = state_.count_labels(labels_);
    Offset taken = 0;
    for (int label = 0; label < state_.classes; ++label) {
      taken += std::max<Offset>(after[label] - before[label], 0);
    }
    return static_cast<double>(taken) <= rerun::kMostTaken * state_.reached + rerun::kFewTaken;
  }

  LabelResult finish() {
    read_labelling(state_.result, labels_, confidence_, request_);
    return std::move(state_.result);
  }

 private:
  struct Votes {
    Buffer<Node> labels;
    Buffer<float> confidence;
    std::vector<Offset> outvoted;
    bool filled = false;
  };

  /// One round, in which the rows that have a class in `held` stay as they are.
  Votes vote(View<const Node> held, float margin) {
    Device& device = state_.device();
    Votes votes{{device, state_.rows()}, {device, state_.rows()}, {}};
    Buffer<Offset> outvoted = zeros<Offset>(device, state_.classes);
    Signal filled(device);
    state_.on_rows(FollowNeighbours{state_.view(), state_.graph.rows, held, strength_, margin,
                                    state_.shares_lanes(), labels_, confidence_, votes.labels,
                                    votes.confidence, outvoted, filled.view()});
    votes.outvoted = outvoted.download();
    votes.filled = filled.take() != 0;
    return votes;
  }

  /// The first round again, but no row leaves or joins a class that `exempt` maps to itself.
  Votes vote_without(std::span<const Node> exempt, Votes first) {
    Device& device = state_.device();
    const Buffer<Node> table(device, exempt);
    Buffer<Node> held = copy_of(device, labels_);
    run_all(device, {each(state_.rows(), Renumber{table, held}, 2),
                     each(state_.rows(), Renumber{table, first.labels}, 2),
                     each(state_.rows(), Overwrite{first.labels, held}, 2),
                     each(state_.rows(), Overwrite{state_.given, held}, 2)});
    Votes votes = vote(held, rerun::kOutvoted);
    // An open row that was held back joins its class in the next round.
    votes.filled = first.filled;
    return votes;
  }

  [[nodiscard]] bool is_surprise(Node node) const {
    const std::int32_t label = request_.given[node];
    return label != kUnlabelled &&
           (node >= std::ssize(start_.labels) || start_.labels[node] != label);
  }

  const LabelRequest& request_;
  const Labelling& start_;
  const DeviceGraph& layout_;
  AutoState state_;
  Strength strength_;
  Buffer<Node> labels_;
  Buffer<float> confidence_;
};

}  // namespace

std::optional<LabelResult> update_locally(const LabelRequest& request, const Labelling& start) {
  Stage stage(request.watch, "components", 0, 0.4);
  LocalUpdate update(request, start);
  stage.next("update", 0.6);
  if (!update.follow_neighbours()) return std::nullopt;
  stage.next("update", 1);
  if (!update.heed_surprises()) return std::nullopt;
  return update.finish();
}

}  // namespace tgc
