#include "src/cluster/sets/collective.hpp"

#include "tgc/error.hpp"

namespace tgc::all_nodes {

std::vector<std::string> on_all_ranks(Ranks* ranks, const std::function<std::string()>& step) {
  if (ranks == nullptr) return {step()};
  std::string mine;  // Its last byte says what the others are.
  try {
    mine = step() + '+';
  } catch (const UsageError& error) {
    mine = std::string(error.what()) + 'u';
  } catch (const InputError& error) {
    mine = std::string(error.what()) + 'i';
  } catch (const ResourceError& error) {
    mine = std::string(error.what()) + 'r';
  }
  std::vector<std::string> all = ranks->all_gather(mine);
  for (std::string& bytes : all) {
    const char kind = bytes.back();
    bytes.pop_back();
    if (kind == 'u') throw UsageError(bytes);
    if (kind == 'i') throw InputError(bytes);
    if (kind == 'r') throw ResourceError(bytes);
  }
  return all;
}

Status first_stop(Ranks* ranks, std::optional<Status> stopped) {
  const auto mine = [&] { return stopped ? std::string{static_cast<char>(*stopped)} : ""; };
  for (const std::string& bytes : on_all_ranks(ranks, mine)) {
    if (!bytes.empty()) return static_cast<Status>(bytes.front());
  }
  return Status::kDone;
}

}  // namespace tgc::all_nodes
