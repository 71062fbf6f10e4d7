// libFuzzer's hooks. It leaves arguments that start with two dashes alone:
//
//   tgc-fuzz --seeds=DIR           writes DIR/TARGET/seed-N for every target
//   tgc-fuzz --target=TARGET ...   fuzzes one, or repeats a finding
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "fuzz/targets.hpp"
#include "tgc/error.hpp"

namespace {

tgc::fuzz::Target chosen;

void write_seeds(const tgc::fuzz::Target& target, const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  for (std::size_t k = 0; k < target.seeds.size(); ++k) {
    std::ofstream(folder / ("seed-" + std::to_string(k)), std::ios::binary) << target.seeds[k];
  }
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  constexpr std::string_view kSeeds = "--seeds=";
  const std::string first = *count > 1 ? (*arguments)[1] : "";
  for (const tgc::fuzz::Target& target : tgc::fuzz::all_targets()) {
    if (first == "--target=" + target.name) chosen = target;
    if (first.starts_with(kSeeds))
      write_seeds(target, first.substr(kSeeds.size()) + '/' + target.name);
  }
  if (first.starts_with(kSeeds)) std::exit(0);
  if (chosen.read) return 0;
  std::cerr << "start with --seeds=DIR, or with --target= and the name of a target\n";
  std::exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    chosen.read({reinterpret_cast<const char*>(data), size});
  } catch (const tgc::InputError&) {
    // A refusal is a right answer.
  } catch (const tgc::ResourceError& error) {
    // Parquet's parser is Arrow's, and fuzz/run keeps it from starting.
    if (std::string_view(error.what()).find("Parquet needs") == std::string_view::npos) throw;
  }
  return 0;
}
