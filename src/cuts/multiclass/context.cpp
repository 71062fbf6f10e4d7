#include "src/cuts/multiclass/context.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "src/cuts/two_class/cut_search.hpp"

namespace tgc::multiclass {
namespace {

/// A pointer that does not own its target.
template <class T>
std::shared_ptr<T> borrowed(T& target) {
  return {std::shared_ptr<void>(), &target};
}

}  // namespace

PreparedGraph Context::prepare(const Graph& graph) const {
  if (graph.offsets().data() == state_.graph().offsets().data()) {
    return PreparedGraph(borrowed(state_));
  }
  return PreparedGraph(
      std::make_shared<PreparedGraph::State>(graph, borrowed(state_.device()), std::string()));
}

CutResult Context::cut(const PreparedGraph& graph, std::span<const double> costs, double mu,
                       const CutOptions& options) {
  CutResult result = inner_cut(graph.state(), costs, mu, options, watch_);
  if (result.status != Status::kOptimal) stop_ = result.status;
  borrow(static_cast<std::int64_t>(2 * costs.size_bytes()), graph);
  return result;
}

std::optional<std::vector<std::int8_t>> Context::exact_cut(const PreparedGraph& graph,
                                                           std::span<const double> costs,
                                                           double mu) {
  // Under this many edges, max-flow has finished before a GPU has its copy of the graph.
  constexpr Offset kEdgesWorthUploading = 1'000'000;
  if (stopped()) return std::nullopt;
  if (std::ranges::none_of(costs, [](double cost) { return cost > 0; })) {
    return std::vector<std::int8_t>(costs.size(), -1);
  }
  CutOptions options;
  options.tol = 0;
  if (!state_.on_cpu() && !state_.repays_gpu(graph.graph().edges(), kEdgesWorthUploading)) {
    options.solver = Solver::kFlow;
  }
  CutResult result = cut(graph, costs, mu, options);
  if (stop_) return std::nullopt;
  return std::move(result.labels);
}

bool Context::stopped() {
  if (!stop_) stop_ = watch_.stopped();
  return stop_.has_value();
}

bool Context::out_of_iterations() {
  if (!stopped() && iterations_ >= options_.max_iterations) stop_ = Status::kLimit;
  return stop_.has_value();
}

Solution Context::of_whole(const Solution& solution, bool keep_bound) const {
  const double offset = frame_.offset;
  const double bound = keep_bound ? std::min(solution.bound, solution.relaxed) + offset : 0;
  return {{}, solution.cost + offset, solution.relaxed + offset, bound};
}

bool Context::within(const Solution& solution, double tol) const {
  return of_whole(solution, true).gap() <= tol;
}

void Context::report(std::string_view stage, const Solution& solution) {
  if (stages_.find(stage) == std::string::npos) {
    if (!stages_.empty()) stages_ += '+';
    stages_ += stage;
  }
  const Solution whole = of_whole(solution, frame_.proved);
  watch_.report({stage, iterations_, 0, whole.cost - total_gain_, whole.bound - total_gain_,
                 whole.gap(), false, share_toward(whole.gap(), options_.tol)});
}

void Context::hold(std::int64_t bytes) {
  held_ += bytes;
  borrow(0);
}

void Context::borrow(std::int64_t bytes) { peak_ = std::max(peak_, held_ + bytes); }

void Context::borrow(std::int64_t bytes, const PreparedGraph& graph) {
  borrow(bytes + graph.state().peak_bytes());
  state_.device().reset_peak();
}

}  // namespace tgc::multiclass
