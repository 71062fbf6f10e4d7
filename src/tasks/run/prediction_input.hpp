// An earlier result, as the input of a task in memory.
#pragma once

#include "tgc/predictions.hpp"
#include "tgc/task_options.hpp"

namespace tgc::tasks {

/// The input is a record of `classes` and `codes`, with any `confidence` and `uncertain`.
inline Predictions supplied_predictions(const File& input) {
  Value given = input.supply();
  Predictions read{{{}, given["codes"].take_numbers<std::int32_t>()},
                   given["confidence"].take_numbers<double>(),
                   given["uncertain"].take_numbers<std::int8_t>()};
  for (const Value& name : given["classes"].list()) read.labels.classes.push_back(name.text());
  return read;
}

}  // namespace tgc::tasks
