// One cut by tgc or by the peer, timed from the graph in memory to the labels, and checked.
#pragma once

#include "bench/measure.hpp"

namespace tgc::bench {

struct TimedCut {
  CutResult result;
  double seconds = 0;
};

/// `graph` must be fresh, so that the time includes reordering and upload.
TimedCut time_cut(const PreparedGraph& graph, const CutProblem& problem, Solver solver, double tol);

/// Solves again for the flows, and throws unless the independent verifier accepts `result` by them.
void verify_cut(const PreparedGraph& graph, const CutProblem& problem, Solver solver, double tol,
                const CutResult& result);

struct PeerTime {
  double seconds = 0;  ///< The limit, if it was reached.
  bool capped = false;
};

/// Throws if Boykov-Kolmogorov's answer lies outside the certificate of `own`.
PeerTime time_peer(const Graph& graph, const CutProblem& problem, const CutResult& own, int limit);

/// Appends the peer's time, and its ratio to tgc's `seconds`.
void add_peer(Row& row, PeerTime peer, double seconds);

}  // namespace tgc::bench
