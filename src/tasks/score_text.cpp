#include "src/tasks/score_text.hpp"

#include <fmt/format.h>

#include <vector>

namespace tgc::tasks {
namespace {

std::string class_table(const Score& score) {
  std::string text = "     nodes  predicted    correct  precision     recall  class\n";
  for (const ClassScore& one : score.classes) {
    text += fmt::format("{:10} {:10} {:10} {:10.4f} {:10.4f}  {}\n", one.nodes, one.predicted,
                        one.correct, one.precision, one.recall, one.name);
  }
  return text;
}

std::string further_figures(const Score& score) {
  std::string text;
  const auto line = [&](std::string_view name, std::optional<double> value) {
    if (value) text += fmt::format("{:19}{:.6f}\n", name, *value);
  };
  line("macro_f1", score.macro_f1);
  line("average_precision", score.average_precision);
  line("calibration_error", score.calibration_error);
  if (score.accepted) {
    line("share_accepted", score.accepted->share);
    line("right_if_accepted", score.accepted->accuracy);
  }
  line("ari", score.ari);
  return text;
}

std::string quality_figures(const ClusterQuality& quality) {
  return fmt::format(
      "modularity          {:.6f}\nmean_conductance    {:.6f}\nmedian_conductance  {:.6f}\n"
      "worst_conductance   {:.6f}\nclusters            {}\ndisconnected        {}\n"
      "unclustered         {}\n",
      quality.modularity, quality.mean_conductance, quality.median_conductance,
      quality.worst_conductance, quality.clusters, quality.disconnected, quality.unclustered);
}

}  // namespace

std::string score_text(const std::optional<Score>& score,
                       const std::optional<ClusterQuality>& quality, bool clusters) {
  std::vector<std::string> blocks;
  if (score && clusters) {
    blocks = {
        fmt::format("ami         {:.6f}\nari         {:.6f}\nscored      {}\nunlabelled  {}\n",
                    score->ami, score->ari, score->nodes, score->unlabelled)};
  } else if (score) {
    blocks = {
        fmt::format("accuracy    {:.6f}\nscored      {}\nwrong       {}\nunlabelled  {}\n"
                    "ami         {:.6f}\n",
                    score->accuracy, score->nodes, score->wrong, score->unlabelled, score->ami),
        class_table(*score), further_figures(*score)};
  }
  if (quality) blocks.push_back(quality_figures(*quality));
  if (score && clusters) {
    blocks.push_back(
        fmt::format("Only if the clusters are named after the classes:\naccuracy    {:.6f}\n"
                    "wrong       {}\n",
                    score->accuracy, score->wrong));
  }
  return fmt::format("{}", fmt::join(blocks, "\n"));
}

}  // namespace tgc::tasks
