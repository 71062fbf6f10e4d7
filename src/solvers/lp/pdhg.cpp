#include "src/solvers/lp/pdhg.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <limits>
#include <utility>

#include "kernels/device/launch.hpp"
#include "src/base/graph/device_arrays.hpp"
#include "src/base/graph/parallel_sum.hpp"
#include "src/base/run/watch.hpp"
#include "src/solvers/edge_order.hpp"

namespace tgc {
namespace {

/// Its progress is the number of checks so far.
constexpr CheckSchedule kLaneChecks{.period = 6, .most_plans = 4};

/// For a map over an array of any length.
Rows flat_rows(Offset count) {
  assert(count <= std::numeric_limits<Node>::max());
  Rows rows;
  rows.count = static_cast<Node>(count);
  return rows;
}

std::pair<double, double> sum_and_norm(Device& device, const Buffer<double>& costs) {
  Buffer<Offset> limbs = zeros<Offset>(device, 4);
  Buffer<double> sums(device, 2);
  run_all(device, {each(costs.size() / SumCosts::kRun, SumCosts{costs, {limbs}}, SumCosts::kRun),
                   each(2, ReadSums{{limbs}, sums})});
  const std::vector<double> totals = sums.download();
  return {totals[0], totals[1]};
}

double lane_bytes(double rows, double entries, int lanes) {
  return lanes * (60 * rows + 8 * entries) + (lanes > 1 ? 12 * rows + 4 * entries : 0);
}

}  // namespace

std::int64_t Pdhg::bytes(Offset rows, Offset entries, int lanes) {
  return static_cast<std::int64_t>(lane_bytes(rows, entries, lanes));
}

Footprints Pdhg::footprints(const GraphSize& size, int lanes) {
  const double rows = DeviceGraph::most_rows(size);
  const double entries = DeviceGraph::most_entries(size);
  return {{0, lane_bytes(size.nodes, 2.0 * size.edges, lanes)},
          {0, with_plans(lane_bytes(rows, entries, lanes)), std::max(8 * rows, 4 * entries)}};
}

Pdhg::Pdhg(const DeviceGraph& layout, int lanes)
    : Pdhg(layout.view(), layout.inverse_degree(), &layout, lanes) {}

Pdhg::Pdhg(const DeviceRows& graph, View<const float> inverse_degree)
    : Pdhg(graph, inverse_degree, nullptr, 1) {}

Pdhg::Pdhg(const DeviceRows& graph, View<const float> inverse_degree, const DeviceGraph* layout,
           int lanes)
    : arrays_(graph, lanes), layout_(layout), lanes_(lanes) {
  Device& device = *graph.device;
  best_value_.resize(device, graph.count() * lanes).zero();
  if (lanes > 1) {
    staged_cost_ = Buffer<double>(device, graph.count());
    staged_value_ = Buffer<float>(device, graph.count());
    staged_fill_ = Buffer<float>(device, graph.entries());
  }
  make_plans(inverse_degree);
}

void Pdhg::make_plans(View<const float> inverse_degree) {
  Device& device = *arrays_.graph.device;
  const auto plan = [&](const Kernel& kernel, const Rows& over) {
    return device.plan({{kernel, over, width()}});
  };
  const Rows& rows = arrays_.graph.rows;
  const View<const float> chosen = arrays_.setting(PdhgArrays::kChosen);

  static_assert(kStepsPerPlan % 2 == 0, "the reflected values must end where they began");
  std::vector<Launch> steps;
  for (int place = 0; place < kStepsPerPlan; ++place) {
    steps.push_back({arrays_.step(place, inverse_degree), rows, width()});
    std::swap(arrays_.reflected, arrays_.next_reflected);
  }
  steps_ = device.plan(steps);
  const bool staged = width() > 1;
  load_ = plan(PdhgLoad{chosen, arrays_.price, arrays_.graph.degree,
                        staged ? staged_cost_ : arrays_.boundary,
                        staged ? staged_value_ : arrays_.fill_step, arrays_.cost, arrays_.pull,
                        arrays_.outflow, arrays_.value, best_value_, arrays_.reflected},
               rows);
  if (staged) {
    load_fills_ =
        plan(CopyLanes{chosen, staged_fill_, arrays_.fill, true}, flat_rows(staged_fill_.size()));
  }
  measure_ = device.plan(arrays_.measure(arrays_.graph.degree));
  restart_fills_ = arrays_.plan_restart_fills();
  restart_values_ =
      plan(PdhgRestartValues{chosen, arrays_.step(0, inverse_degree).primal, arrays_.outflow,
                             arrays_.value, arrays_.value_anchor, arrays_.reflected},
           rows);
  keep_best_ = plan(CopyLanes{chosen, arrays_.value, best_value_}, rows);
}

/// Uploads the lanes' settings, with `chosen(lane)` marking some. Returns whether it marked any.
/// With `repeating`, a measurement gives each lane what its last check left for its restart.
template <class Chosen>
bool Pdhg::choose(Chosen chosen, bool repeating) {
  arrays_.settings.write([&](std::span<float> settings) {
    for (int index = 0; index < width(); ++index) {
      const Lane& lane = lanes_[index];
      arrays_.set_lane(settings, index, lane.epochs, chosen(lane), lane.stale);
      if (repeating) settings[PdhgArrays::kDualStep * width() + index] = lane.epochs.measured.dual;
    }
  });
  return std::ranges::any_of(lanes_, chosen);
}

/// Also clears the stale lanes.
template <class Chosen>
void Pdhg::restart(Chosen chosen) {
  for (Lane& lane : lanes_) lane.epochs.age = chosen(lane) ? 0 : lane.epochs.age;
  if (choose(chosen) || std::ranges::any_of(lanes_, &Lane::stale)) {
    if (!untouched_) restart_fills_->run();
    restart_values_->run();
  }
  for (Lane& lane : lanes_) lane.stale = false;
}

void Pdhg::start(int index, const LaneProblem& problem) {
  Lane& lane = lanes_[index] = Lane();
  lane.finished = false;
  lane.stale = problem.flows.empty() && !untouched_;
  lane.mu = problem.mu;
  lane.cost_sum =
      parallel_sum(layout_->graph().nodes(), [&](Node node) { return problem.costs[node]; });
  lane.bounds.cost_norm = cost_norm(problem.costs);
  arrays_.price.write([&](std::span<double> prices) {
    for (int k = 0; k < width(); ++k) prices[k] = lanes_[k].mu * layout_->weight_scale();
  });
  layout_->write_nodes(width() > 1 ? staged_cost_ : arrays_.boundary, 1,
                       [&](Node node, int /*lane*/) { return problem.costs[node]; });
  layout_->write_nodes(
      width() > 1 ? staged_value_ : arrays_.fill_step, 1, [&](Node node, int /*lane*/) {
        return problem.values.empty() ? 0 : std::clamp(problem.values[node], -1.0F, 1.0F);
      });
  choose([&](const Lane& other) { return &other == &lane; });
  load_->run();

  if (problem.values.empty() && problem.flows.empty()) {
    // At zero every level set is empty or whole, so a cold start needs no pass over the edges.
    std::array<double, MeasureNodes::kSums> totals{};
    totals[MeasureNodes::kOverflow] = lane.bounds.cost_norm;
    for (int k = 0; MeasureNodes::threshold(k) < 0; ++k) {
      totals[MeasureNodes::kLevelSets + k] = -lane.cost_sum;
    }
    certify(lane, totals, 1);
    return;
  }
  if (!problem.flows.empty()) load_flows(problem);
  measure_start(index);
}

void Pdhg::start(const Buffer<double>& costs, const Buffer<float>& values) {
  const auto [cost_sum, cost_norm] = sum_and_norm(*arrays_.graph.device, costs);
  assert(width() == 1);
  Lane& lane = lanes_[0] = Lane();
  lane.finished = false;
  lane.stale = !untouched_;
  lane.cost_sum = cost_sum;
  lane.bounds.cost_norm = cost_norm;
  arrays_.price.upload(std::span(&lane.mu, 1));
  arrays_.boundary.copy_from(costs);
  arrays_.fill_step.copy_from(values);
  choose([](const Lane& /*lane*/) { return true; });
  load_->run();
  measure_start(0);
}

void Pdhg::measure_start(int index) {
  const auto none = [](const Lane& /*lane*/) { return false; };
  restart(none);
  // With equal reflected values T leaves the fills as they are, so this measures the start.
  choose(none, true);
  measure_->run();
  const std::vector<double> totals = arrays_.totals.download();
  certify(lanes_[index], std::span(totals).subspan(index), width());
}

/// Sets both copies of each edge's fill in the chosen lane, clipped into the box.
void Pdhg::load_flows(const LaneProblem& problem) {
  untouched_ = false;
  const Graph& graph = layout_->graph();
  (width() > 1 ? staged_fill_ : arrays_.fill).write([&](std::span<float> fills) {
    std::ranges::fill(fills, 0.0F);
    visit_edges(graph, [&](Offset edge, Node low, Offset entry) {
      const double flow = problem.flows[edge];
      const double capacity =
          problem.mu * (layout_->weight_scale() * layout_->stored_weight(entry));
      if (flow == 0 || capacity == 0) return;
      const auto fill = static_cast<float>(std::clamp(flow / capacity, -1.0, 1.0));
      const Node high = graph.neighbours()[entry];
      const std::span<const Node> row = graph.neighbours(high).nodes();
      const Offset back =
          graph.offsets()[high] + (std::ranges::lower_bound(row, low) - row.begin());
      fills[device_entry(*layout_, low, entry)] = fill;
      fills[device_entry(*layout_, high, back)] = -fill;
    });
  });
  if (width() > 1) load_fills_->run();
}

int Pdhg::advance(const Watch* watch) {
  restart([](const Lane& lane) { return lane.epochs.restart_due && !lane.finished; });
  int plans = std::numeric_limits<int>::max();
  for (Lane& lane : lanes_) {
    if (lane.finished) continue;
    if (lane.plans_left == 0) {
      lane.plans_left = kLaneChecks.plans(lane.checks++);
      lane.epochs.iterations += lane.plans_left * kStepsPerPlan + (lane.epochs.restart_due ? 1 : 0);
      lane.epochs.restart_due = false;
    }
    plans = std::min(plans, lane.plans_left);
  }
  if (std::ranges::all_of(lanes_, &Lane::finished)) return 0;
  bool stopped = watch != nullptr && watch->stopped();
  int done = 0;
  for (; done < plans && !stopped; ++done) {
    if (done > 0) choose([](const Lane& /*lane*/) { return false; });
    steps_->run();
    untouched_ = false;
    for (Lane& lane : lanes_) lane.epochs.age += kStepsPerPlan;
    stopped = watch != nullptr && watch->stopped();
  }

  measure_->run();
  const std::vector<double> totals = arrays_.totals.download();
  for (int index = 0; index < width(); ++index) {
    Lane& lane = lanes_[index];
    lane.improved = false;
    if (lane.finished) continue;
    lane.plans_left -= done;
    if (stopped)
      lane.epochs.iterations -= std::int64_t{std::exchange(lane.plans_left, 0)} * kStepsPerPlan;
    if (lane.plans_left == 0) certify(lane, std::span(totals).subspan(index), width());
  }
  if (choose([](const Lane& lane) { return lane.improved; })) keep_best_->run();
  return done * kStepsPerPlan;
}

/// Takes the sums of MeasureNodes, which lie `stride` apart.
void Pdhg::certify(Lane& lane, std::span<const double> totals, std::size_t stride) {
  const auto total = [&](int sum) { return totals[sum * stride]; };
  double added = 0;
  float threshold = 1;
  for (int k = MeasureNodes::kThresholds - 1; k >= 0; --k) {
    if (total(MeasureNodes::kLevelSets + k) >= added) continue;
    added = total(MeasureNodes::kLevelSets + k);
    threshold = MeasureNodes::threshold(k);
  }
  // The same set priced again may differ by rounding. The later values are the better ones.
  constexpr double kRepricing = 1e-13;
  const double objective = lane.cost_sum + 2 * added;
  lane.improved = objective <= lane.bounds.objective + kRepricing * lane.bounds.cost_norm;
  if (lane.improved) {
    lane.bounds.objective = objective;
    lane.threshold = threshold;
  }
  lane.bounds.lower_bound = -total(MeasureNodes::kOverflow);

  Movement movement;
  PdhgArrays::add_movement(totals, stride, movement);
  lane.epochs.check(movement);
}

/// One lane of `source`, so that no other lane leaves the device.
const Buffer<float>& Pdhg::extract(Buffer<float>& source, int lane, Buffer<float>& staged) {
  if (width() == 1 || source.size() == 0) return source;
  const ExtractLane kernel{source.view().part(lane, source.size() - lane), width(), staged};
  arrays_.graph.device->plan({{kernel, flat_rows(staged.size())}})->run();
  return staged;
}

std::vector<float> Pdhg::values(int lane) {
  std::vector<float> values(layout_->graph().nodes());
  layout_->read_nodes(extract(best_value_, lane, staged_value_), 1,
                      [&](Node node, std::span<const float> one) { values[node] = one[0]; });
  return values;
}

std::vector<std::int8_t> Pdhg::labels(int lane, std::span<const float> values) const {
  std::vector<std::int8_t> labels(values.size());
  std::ranges::transform(values, labels.begin(), [threshold = lanes_[lane].threshold](float value) {
    return static_cast<std::int8_t>(value > threshold ? 1 : -1);
  });
  return labels;
}

CutIterate Pdhg::iterate(int lane) {
  Device& device = *arrays_.graph.device;
  return {lanes_[lane].stale ? Buffer<float>()
                             : copy_of(device, extract(arrays_.fill, lane, staged_fill_)),
          copy_of(device, extract(best_value_, lane, staged_value_)), threshold(lane),
          bounds(lane).gap()};
}

Footprint Pdhg::iterate_footprint(const GraphSize& size) {
  return {0, 4 * (DeviceGraph::most_rows(size) + DeviceGraph::most_entries(size))};
}

std::vector<double> Pdhg::flows(int lane) {
  Lane& wanted = lanes_[lane];
  restart([&](const Lane& other) { return &other == &wanted; });
  wanted.epochs.restart_due = false;
  wanted.epochs.measured.dual = 0;  // Asking again must not step again.
  std::vector<double> flows(layout_->graph().edges());
  extract(arrays_.fill, lane, staged_fill_).read([&](std::span<const float> fills) {
    visit_edges(layout_->graph(), [&](Offset edge, Node low, Offset entry) {
      // This product is exact and at most the weight, and rounding is monotone. So |flow| is at
      // most mu * weight exactly.
      const double share =
          double{layout_->stored_weight(entry)} * fills[device_entry(*layout_, low, entry)];
      flows[edge] = wanted.mu * (layout_->weight_scale() * share);
    });
  });
  return flows;
}

}  // namespace tgc
