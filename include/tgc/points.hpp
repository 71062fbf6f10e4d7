// From points, such as embeddings, to a graph. See docs/methods/neighbours.md.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tgc/graph.hpp"
#include "tgc/io.hpp"
#include "tgc/neighbours.hpp"
#include "tgc/run.hpp"

namespace tgc {

/// The most coordinates that a point may have, if it is dense and if it is sparse.
inline constexpr std::int64_t kMaxDimensions = 1'000'000;
inline constexpr std::int64_t kMaxSparseDimensions = 2'147'483'647;

/// The most points in a full Gaussian graph, which then has 1.25 billion edges.
inline constexpr Node kMaxFullGraphPoints = 50'000;

/// A matrix in compressed rows, as SciPy's CSR holds it.
struct SparseRows {
  std::int64_t width = 0;
  std::vector<Offset> starts{0};  ///< For each row, and one past the last.
  std::vector<std::int32_t> columns{};
  std::vector<double> values{};
};

/// A matrix with a row for each point. A dense one is read where it lies. Copies share it.
class Points {
 public:
  /// One number, in this machine's byte order and in NumPy's terms.
  struct Element {
    char kind = 'f';  ///< 'f' (of 2, 4 or 8 bytes), or 'i' or 'u' (of 1, 2, 4 or 8).
    int bytes = 4;
  };

  struct Layout {
    Element element;
    std::int64_t rows = 0;
    std::int64_t columns = 0;
    std::int64_t row_stride = 0;  ///< In bytes, of either sign.
    std::int64_t column_stride = 0;
  };

  /// No points.
  Points() = default;

  /// `data` is the first row's first number. It must outlive every copy, unless `owner` holds it.
  /// Throws InputError for another kind of element, no columns, or a count over its limit.
  Points(const void* data, const Layout& layout, std::shared_ptr<const void> owner = nullptr);

  /// The same for values given by rows.
  Points(std::span<const float> values, std::int64_t columns);
  Points(std::span<const double> values, std::int64_t columns);

  /// Sorts each row by column, adds up the values of a repeated column, and drops zeros.
  /// Throws InputError for arrays that make no matrix.
  explicit Points(SparseRows rows);

  /// Null for dense points.
  [[nodiscard]] const SparseRows* sparse() const { return sparse_.get(); }

  [[nodiscard]] Node size() const { return static_cast<Node>(layout_.rows); }
  [[nodiscard]] std::int64_t dimensions() const { return layout_.columns; }

  /// Sets the first `dimensions()` numbers of `coordinates`.
  void read(Node point, std::span<double> coordinates) const;

  /// A hint that the point will soon be read.
  void prefetch(Node point) const;

 private:
  const void* data_ = nullptr;
  Layout layout_;
  std::shared_ptr<const void> owner_;
  std::shared_ptr<const SparseRows> sparse_;
};

struct NamedPoints {
  Points points;
  NodeNames names;  ///< From an id column, or else the rows' numbers from 0.
  std::vector<std::string> warnings;
};

/// Reads NumPy's .npy, whose axes after the first are flattened; a .npz of one such array or of
/// SciPy's sparse matrix; or a table of text with an optional header and id column. Throws
/// InputError naming the file and the row or line.
NamedPoints read_points(const std::filesystem::path& path, const TableOptions& options = {},
                        Readings* log = nullptr);

/// kCosine is the Euclidean distance between the points once scaled to length 1, which is
/// sqrt(2 - 2 cos).
enum class Metric { kEuclidean, kCosine };

/// kAuto is exact, unless the counts say that this takes seconds and is several times as slow.
/// Among sparse points it is always exact, and kApproximate is refused.
enum class Search { kAuto, kExact, kApproximate };

/// kGaussian is exp(-4 d^2 / r^2), with r the distance to the point's own last neighbour.
enum class Weighting { kGaussian, kUnit };

struct PointOptions {
  std::int32_t k = 10;  ///< With too few points, all of them are taken, with a warning.
  Metric metric = Metric::kEuclidean;
  Search search = Search::kAuto;
  Weighting weights = Weighting::kGaussian;
  /// Joins every pair by exp(-d^2 / (2 rbf^2)), in place of `k`, `search`, `weights` and `recall`.
  std::optional<double> rbf = {};
  DeviceKind device = DeviceKind::kAuto;
  Control control = {};
  /// The share of the true neighbours that an approximate search must find in a sample of lists.
  /// It is above 0, and 1 makes the search exact.
  double recall = 0.98;
  /// Finds the lists that release be8d429 found, more slowly and whatever `recall` is. A checkpoint
  /// of that release resumes only on their graph.
  bool as_released = false;
};

/// How a search went. One that `control` stopped has no result.
struct SearchSummary {
  Status status = Status::kDone;  ///< kDone, kLimit or kInterrupted.
  bool exact = true;
  double recall = 1;  ///< The share of the true neighbours that were found, in a sample of lists.
  DeviceInfo device;
  std::vector<std::string> warnings;
};

/// Fills out a list that is shorter than the others. A search gives it only to an empty sparse row
/// under kCosine, with the distance 0.
inline constexpr Node kNoNeighbour = -1;

/// `k` neighbours for each point, by rows. A search puts the nearest first, and of equally near
/// ones the lowest.
struct NeighbourLists {
  Node points = 0;
  std::int32_t k = 0;
  std::vector<Node> nodes;
  std::vector<double> distances;  ///< Empty when they are not known.
};

struct NeighbourResult {
  NeighbourLists lists;
  SearchSummary search;
};

// The functions below throw UsageError for an option out of range, and InputError, naming the row
// from 0, for a coordinate that is not finite or a point of length 0 under kCosine. Their results
// do not depend on the thread count, and exact ones not on the device.
//
// Points and queries may each be sparse. Under kCosine and without `rbf`, a row of zeros that is
// sparse, or is a query among sparse points, is no error: it neither has nor is a neighbour, and a
// warning counts such rows.

/// Each point's neighbours among the others.
NeighbourResult nearest_neighbours(const Points& points, const PointOptions& options = {});

/// Each query's neighbours among `points`.
NeighbourResult nearest_neighbours(const Points& points, const Points& queries,
                                   const PointOptions& options = {});

/// Joins each point to its neighbours. A Gaussian weight is the mean of the two directions', one of
/// which may be 0. Without distances every weight is 1. A point in its own list is passed over.
Graph graph_from_neighbours(const NeighbourLists& lists, Weighting weights = Weighting::kGaussian);

struct PointGraph {
  Graph graph;
  std::int32_t k = 0;  ///< The neighbours that each point was given.
  SearchSummary search;
  Node distinct = 0;  ///< How many points there are when the copies of one count once.
};

/// Neighbours are sought among the distinct points, and the copies of a point are joined to one
/// another, so that copies cannot crowd out the other neighbours.
PointGraph graph_from_points(const Points& points, const PointOptions& options = {});

struct QueryEdges {
  std::int32_t k = 0;            ///< With `rbf`, the number of points.
  std::vector<Neighbour> edges;  ///< `k` for each query, as `label_by_neighbours` takes them.
  SearchSummary search;
};

/// The edges that would join new points to the graph of `points`. With `rbf`, a query's weights are
/// divided by the largest of them, so that a distant one keeps its nearest neighbour. A query with
/// no neighbours has edges of weight 0.
QueryEdges edges_to_points(const Points& points, const Points& queries,
                           const PointOptions& options = {});

struct NamedNeighbours {
  NeighbourLists lists;
  NodeNames names;
  std::vector<std::string> warnings;
};

/// Reads a matrix of row numbers from 0, with -1 for none, and optionally one of their distances.
/// Both are dense files that `read_points` would take. Throws InputError naming the file and row.
NamedNeighbours read_neighbours(const std::filesystem::path& path,
                                const std::filesystem::path& distances = {},
                                const TableOptions& options = {}, Readings* log = nullptr);

}  // namespace tgc
