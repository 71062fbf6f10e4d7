// SciPy's .npz: a zip archive of .npy arrays.
#include <fmt/format.h>
#include <zip.h>

#include <algorithm>
#include <array>
#include <deque>
#include <memory>
#include <utility>

#include "src/io/bytes/text.hpp"
#include "src/io/formats/formats.hpp"
#include "src/io/formats/sparse_matrix.hpp"

namespace tgc::io {
namespace {

constexpr std::size_t kZipPiece = std::size_t{1} << 16;

using ZipSource = std::unique_ptr<zip_source_t, decltype(&zip_source_free)>;
using ZipArchive = std::unique_ptr<zip_t, decltype(&zip_discard)>;

ZipSource memory_source(std::string_view bytes) {
  ZipSource source(zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr),
                   zip_source_free);
  if (!source) throw std::bad_alloc();
  return source;
}

/// Null if the source holds no sound archive.
ZipArchive open_archive(const ZipSource& source, int flags) {
  ZipArchive archive(zip_open_from_source(source.get(), flags, nullptr), zip_discard);
  if (archive) zip_source_keep(source.get());
  return archive;
}

/// Its memory follows the bytes that come out, not the size that the archive claims.
std::optional<NpyArray> unzip_array(zip_t* archive, const std::string& path,
                                    const std::string& member) {
  const zip_int64_t index = zip_name_locate(archive, member.c_str(), 0);
  if (index < 0) return std::nullopt;
  const std::string name = fmt::format("{}: {}", path, member);
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen_index(archive, index, 0),
                                                                zip_fclose);
  if (!file) fail_in(name, fmt::format("cannot unzip: {}", zip_strerror(archive)));
  std::string bytes;
  std::string piece(kZipPiece, '\0');
  while (const zip_int64_t got = zip_fread(file.get(), piece.data(), piece.size())) {
    if (got < 0)
      fail_in(name, fmt::format("the data is corrupt: {}", zip_file_strerror(file.get())));
    bytes.append(piece, 0, got);
  }
  return NpyArray(FileBytes::of(std::move(bytes)), name);
}

class NpzReader {
 public:
  explicit NpzReader(InputFile& file)
      : path_(file.path()),
        bytes_(file.read_all()),
        archive_(open_archive(memory_source(bytes_.view), ZIP_RDONLY)) {
    if (bytes_.view.empty()) fail_in(path_, "the file is empty");
    if (!bytes_.view.starts_with("PK")) fail_in(path_, "not a .npz archive");
    if (!archive_) fail_in(path_, "the zip archive is cut off or corrupt");
  }

  /// It must not outlive the reader.
  [[nodiscard]] ArraySource arrays() const {
    return [this](const std::string& name) {
      return unzip_array(archive_.get(), path_, name + std::string(kArrayEnding));
    };
  }

  [[nodiscard]] std::vector<std::string> names() const {
    std::vector<std::string> names;
    for (zip_int64_t index = 0; index < zip_get_num_entries(archive_.get(), 0); ++index) {
      const char* found = zip_get_name(archive_.get(), index, 0);
      const std::string_view member = found != nullptr ? found : "";
      if (!member.ends_with(kArrayEnding)) continue;
      names.emplace_back(member.substr(0, member.size() - kArrayEnding.size()));
    }
    return names;
  }

 private:
  static constexpr std::string_view kArrayEnding = ".npy";

  std::string path_;
  FileBytes bytes_;
  ZipArchive archive_;
};

class NpzWriter {
 public:
  NpzWriter() : source_(memory_source({})), archive_(open_archive(source_, ZIP_TRUNCATE)) {
    check(archive_ != nullptr);
  }

  /// `values` must outlive `write`. By default they are a list.
  template <class Value>
  void add(const char* name, std::string_view type, std::span<const Value> values,
           const std::optional<std::vector<std::int64_t>>& shape = {}) {
    std::string& preamble = preambles_.emplace_back(
        npy_preamble(type, shape.value_or(std::vector{std::ssize(values)})));
    // libzip only reads the fragments.
    const std::array<zip_buffer_fragment_t, 2> parts{
        {{reinterpret_cast<zip_uint8_t*>(preamble.data()), preamble.size()},
         {reinterpret_cast<zip_uint8_t*>(const_cast<Value*>(values.data())), values.size_bytes()}}};
    zip_t* archive = archive_.get();
    zip_source_t* member =
        zip_source_buffer_fragment(archive, parts.data(), values.empty() ? 1 : 2, 0);
    const zip_int64_t index = member != nullptr ? zip_file_add(archive, name, member, 0) : -1;
    if (index < 0) zip_source_free(member);
    constexpr zip_uint16_t kFirstDay = 1 << 5 | 1;  // A fixed date keeps the bytes the same.
    check(index >= 0 && zip_set_file_compression(archive, index, ZIP_CM_DEFLATE, 1) == 0 &&
          zip_file_set_dostime(archive, index, 0, kFirstDay, 0) == 0);
  }

  void write(OutputFile& file) {
    zip_t* archive = archive_.release();
    if (zip_close(archive) != 0) archive_.reset(archive);
    check(archive_ == nullptr && zip_source_open(source_.get()) == 0);
    std::string piece(kZipPiece, '\0');
    while (const zip_int64_t got = zip_source_read(source_.get(), piece.data(), piece.size())) {
      check(got > 0);
      file.write(std::string_view(piece).substr(0, got));
    }
  }

 private:
  /// An archive in memory can fail in only one way.
  static void check(bool succeeded) {
    if (!succeeded) throw std::bad_alloc();
  }

  std::deque<std::string> preambles_;
  ZipSource source_;
  ZipArchive archive_;
};

}  // namespace

NamedGraph read_npz(InputFile file, const ReadOptions& options, Reading& reading) {
  const NpzReader reader(file);
  return read_sparse_matrix(reader.arrays(), file.path(), options, reading);
}

Points read_npz_points(InputFile file) {
  const NpzReader reader(file);
  const ArraySource arrays = reader.arrays();
  const std::vector<std::string> names = reader.names();
  if (names.size() == 1) {
    if (const auto dense = arrays(names[0])) return dense->points();
  }
  if (names.size() > 1 && std::ranges::find(names, "format") == names.end()) {
    fail_in(file.path(), fmt::format("the archive holds {} arrays, such as {} and {}; save the "
                                     "points alone, with NumPy's save or SciPy's save_npz",
                                     names.size(), shown(names[0]), shown(names[1])));
  }
  return read_sparse_points(arrays, file.path());
}

void write_npz(OutputFile& file, const Graph& graph, Node rows) {
  const auto starts = graph.offsets().first(std::size_t{1} + rows);
  std::span<const Node> columns = graph.neighbours().first(starts.back());
  std::array<std::int64_t, 2> shape{rows, rows};
  std::vector<Node> targets;
  if (rows < graph.nodes()) {
    shape[1] = graph.nodes() - rows;
    targets.reserve(columns.size());
    for (const Node node : columns) targets.push_back(node - rows);
    columns = targets;
  }
  const std::vector<double> ones(graph.weights().empty() ? columns.size() : 0, 1);
  NpzWriter writer;
  writer.add("indices.npy", "i4", columns);
  writer.add("indptr.npy", "i8", starts);
  writer.add<char>("format.npy", "S3", std::string_view("csr"), std::vector<std::int64_t>());
  writer.add<std::int64_t>("shape.npy", "i8", shape);
  writer.add("data.npy", "f8",
             ones.empty() ? graph.weights().first(columns.size()) : std::span(ones));
  writer.write(file);
}

void write_dense_npz(OutputFile& file, std::span<const double> values, std::int64_t columns) {
  NpzWriter writer;
  // That is the name which NumPy's savez gives an array.
  writer.add("arr_0.npy", "f8", values, std::vector{std::ssize(values) / columns, columns});
  writer.write(file);
}

}  // namespace tgc::io
