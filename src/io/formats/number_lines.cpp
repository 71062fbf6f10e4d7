#include "src/io/formats/number_lines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <exception>

namespace tgc::io {

bool NumberLines::start_line() {
  while (at_ != end_) {
    if (!more() || *at_ != '%') return true;
    while (!ends_line(at_)) ++at_;
    end_line();
  }
  return false;
}

void NumberLines::end_line() {
  if (more()) fail(fmt::format("the line has a field too many: {}", shown(word(""))));
  if (at_ != end_) at_ += at_[0] == '\r' && at_[1] == '\n' ? 2 : 1;
  ++line_;
}

std::string_view NumberLines::word(std::string_view role) {
  if (!more()) fail(fmt::format("the {} is missing", role));
  const char* first = at_;
  while (!ends_field(at_)) ++at_;
  return {first, at_};
}

bool NumberLines::take_digits(std::int64_t& value) {
  if (!more()) return false;
  const char* at = at_;
  std::uint64_t sum = 0;
  for (; is_digit(*at); ++at) sum = sum * 10 + (*at - '0');
  if (at - at_ > 15 || !ends_field(at)) return false;
  value = static_cast<std::int64_t>(sum);
  at_ = at;
  return true;
}

std::int64_t NumberLines::count(std::string_view role) {
  std::int64_t value = 0;
  if (take_digits(value)) return value;
  const std::string_view field = word(role);
  const auto parsed = std::from_chars(field.begin(), field.end(), value);
  if (parsed.ec != std::errc{} || parsed.ptr != field.end() || value < 0) {
    const bool digits = std::ranges::all_of(field, is_digit);
    fail(fmt::format("the {} {} is {}", role, shown(field),
                     digits ? "too large" : "not a whole number from 0 on"));
  }
  return value;
}

Node NumberLines::node(Node nodes) {
  const std::int64_t number = count("node");
  if (number < 1 || number > nodes) {
    fail(fmt::format("there is no node {}: the header numbers them from 1 to {}", number, nodes));
  }
  return static_cast<Node>(number - 1);
}

double NumberLines::value() {
  if (std::int64_t whole = 0; take_digits(whole)) return static_cast<double>(whole);
  const std::string_view field = word("weight");
  const double value = parse_number(field).value_or(NAN);
  if (!std::isfinite(value)) {
    fail(fmt::format("the weight {} is not a finite number", shown(field)));
  }
  return value;
}

double NumberLines::weight() {
  const double weight = value();
  if (weight < 0) fail(fmt::format("the weight {} is negative", weight));
  return weight;
}

void NumberLines::fail(std::string_view cause) const { fail_at(path_, line_, cause); }

std::int64_t take_header(Chunks& chunks, const std::function<void(NumberLines&)>& parse) {
  std::string text;
  while (const std::int64_t first_line = chunks.next(text)) {
    for (NumberLines lines(chunks.path(), text, first_line); lines.start_line(); lines.end_line()) {
      if (!lines.more()) continue;
      const std::int64_t line = lines.line();
      parse(lines);
      lines.end_line();
      chunks.put_back(lines.rest(), lines.line());
      return line;
    }
  }
  fail_at(chunks.path(), 1, "the file is empty: it has no line of sizes");
}

void write_node_lines(OutputFile& file, const Graph& graph,
                      const std::function<void(std::string&, Node)>& spell) {
  constexpr Offset kPieceWork = 50'000;
  std::vector<Node> starts{0};
  for (Node node = 1; node <= graph.nodes(); ++node) {
    const Node first = starts.back();
    const Offset work = node - first + graph.offsets()[node] - graph.offsets()[first];
    if (work > kPieceWork || node == graph.nodes()) starts.push_back(node);
  }
  std::exception_ptr failure;
#pragma omp parallel for ordered schedule(dynamic) if (starts.size() > 2)
  for (std::size_t piece = 1; piece < starts.size(); ++piece) {
    std::string text;
    std::exception_ptr own;
    try {
      for (Node node = starts[piece - 1]; node < starts[piece]; ++node) spell(text, node);
    } catch (...) {
      own = std::current_exception();
    }
#pragma omp ordered
    try {
      if (!failure) failure = own;
      if (!failure) file.write(text);
    } catch (...) {
      failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace tgc::io
