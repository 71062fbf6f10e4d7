// Points, their graphs, and the edges of new points.
#include "bind.hpp"
#include "tgc/input_checks.hpp"

namespace tgc::python {
namespace {

using Matrix = nb::ndarray<nb::ro, nb::ndim<2>, nb::device::cpu>;

/// They keep the matrix alive, and read it where it lies.
Points dense_points(const Matrix& matrix) {
  const auto code = static_cast<nb::dlpack::dtype_code>(matrix.dtype().code);
  const char kind = code == nb::dlpack::dtype_code::Float  ? 'f'
                    : code == nb::dlpack::dtype_code::Int  ? 'i'
                    : code == nb::dlpack::dtype_code::UInt ? 'u'
                                                           : '?';
  const int bytes = matrix.dtype().bits / 8;
  return {matrix.data(),
          {{kind, bytes},
           matrix.shape_ptr()[0],
           matrix.shape_ptr()[1],
           matrix.stride(0) * bytes,
           matrix.stride(1) * bytes},
          std::make_shared<const Matrix>(matrix)};
}

Points sparse_points(std::int64_t width, const Column& starts, const Column& columns,
                     const Column& values) {
  return unlocked([&] {
    return Points(SparseRows{width, copy_of<Offset>(starts), copy_of<std::int32_t>(columns),
                             copy_of<double>(values)});
  });
}

nb::object dense_copy(const Points& points) {
  if (points.sparse() != nullptr) throw InputError("these points must be dense, not sparse");
  const auto columns = static_cast<std::size_t>(points.dimensions());
  std::vector<double> values(points.size() * columns);
  for (Node point = 0; point < points.size(); ++point) {
    points.read(point, std::span(values).subspan(point * columns, columns));
  }
  return to_python(std::move(values)).attr("reshape")(points.size(), columns);
}

tasks::Options declared_for(PointOptions& points) {
  tasks::Options options(tasks::Medium::kMemory);
  declare_points(options, points);
  declare_device(options, points.device);
  return options;
}

PointOptions point_options(const nb::dict& keywords, Control control = {}) {
  PointOptions points{.control = std::move(control)};
  tasks::Options options = declared_for(points);
  set_options(options, keywords);
  check_points(options);
  return points;
}

nb::object join_points(const Points& points, const nb::dict& keywords, Monitor& monitor) {
  const PointOptions options = point_options(keywords, monitor.control());
  const PointGraph made = unlocked([&] { return graph_from_points(points, options); });
  return nb::make_tuple(to_python(made.graph), to_python(made.search.warnings));
}

/// The number of neighbours, the neighbours and the weights of each query in turn, and the
/// warnings.
nb::object join_queries(const Points& points, const Points& queries, const nb::dict& keywords,
                        Monitor& monitor) {
  const PointOptions options = point_options(keywords, monitor.control());
  const QueryEdges found = unlocked([&] { return edges_to_points(points, queries, options); });
  std::vector<Node> nodes;
  std::vector<double> weights;
  nodes.reserve(found.edges.size());
  weights.reserve(found.edges.size());
  for (const auto [node, weight] : found.edges) {
    nodes.push_back(node);
    weights.push_back(weight);
  }
  return nb::make_tuple(found.k, to_python(std::move(nodes)), to_python(std::move(weights)),
                        to_python(found.search.warnings));
}

/// The graph, and the warnings.
nb::tuple join_neighbours(Node points, std::int32_t k, const Column& nodes,
                          const std::optional<Column>& distances, const nb::dict& keywords) {
  const Weighting weights = point_options(keywords).weights;
  std::vector<std::string> warnings;
  const Graph graph = unlocked([&] {
    const NeighbourLists lists{points, k, copy_of<Node>(nodes), copy_of<double>(distances)};
    if (!lists.distances.empty()) warnings = check_distances(lists.distances, k);
    return graph_from_neighbours(lists, weights);
  });
  return nb::make_tuple(graph, to_python(warnings));
}

nb::object load_points(const std::filesystem::path& path, const nb::dict& request) {
  const TableOptions options = table_options(request);
  NamedPoints read = unlocked([&] { return read_points(path, options); });
  return nb::make_tuple(std::move(read.points), std::move(read.names), to_python(read.warnings));
}

}  // namespace

void bind_points(nb::module_& module) {
  nb::class_<Points>(module, "Points").def("size", &Points::size).def("dense_copy", dense_copy);
  module.def("dense_points", dense_points);
  module.def("sparse_points", sparse_points);
  module.def("point_options", [] {
    PointOptions points;
    return to_python(describe(declared_for(points)));
  });
  module.def("graph_from_points", join_points);
  module.def("edges_to_points", join_queries);
  module.def("graph_from_neighbours", join_neighbours, nb::arg(), nb::arg(), nb::arg(),
             nb::arg().none(), nb::arg());
  module.def("read_points", load_points);
}

}  // namespace tgc::python
