// The cosines between a sample's members, in a space of their probes and their features.
#pragma once

#include <functional>
#include <span>

#include "src/label/features/embedding.hpp"
#include "src/label/suggest/probes.hpp"
#include "src/label/suggest/sample.hpp"

namespace tgc::suggesting {

class Similarity {
 public:
  /// `embeddings` is null if there are no features to use. Throws Stopped.
  Similarity(Device& device, const Sample& sample, Probes probes,
             const features::Embeddings* embeddings, const Watch& watch);

  /// Calls `use(member, cosines)` for each of `members` in turn, with its cosine to each target.
  /// Throws Stopped.
  void compare(Sample::Range members,
               const std::function<void(Node, std::span<const float>)>& use) const;

  /// How much a member's label would tell of each target, from 0 to 1, given those cosines.
  void cover(Node member, std::span<const float> cosines, std::span<float> covers) const;

 private:
  void add_features(const features::Embeddings& embeddings);

  Device& device_;
  const Sample& sample_;
  const Watch& watch_;
  /// The two parts of each member's unit vector. Probes compare only within a component.
  Probes probes_;
  std::vector<float> features_;
};

}  // namespace tgc::suggesting
