#include "fuzz/targets.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <stdexcept>

#include "tgc/error.hpp"

namespace tgc::fuzz {

void promise(bool holds, const char* what) {
  if (!holds) throw std::logic_error(std::string("it is not so that ") + what);
}

std::pair<unsigned, std::string_view> take_choice(std::string_view bytes) {
  if (bytes.empty()) return {};
  return {static_cast<unsigned char>(bytes[0]), bytes.substr(1)};
}

TableOptions table_options(unsigned choice) {
  const std::vector<std::vector<std::string>> columns{{}, {"a", "b"}, {"2", "1"}, {"1", "2", "n"}};
  return {columns[choice & 3], static_cast<HasHeader>((choice >> 2 & 3) % 3)};
}

void with_any_options(const std::function<void()>& read) {
  try {
    read();
  } catch (const UsageError& error) {
    throw InputError(error.what());
  }
}

MemoryFile::MemoryFile(std::string_view bytes) : descriptor_(memfd_create("input", MFD_CLOEXEC)) {
  promise(write(descriptor_, bytes.data(), bytes.size()) == std::ssize(bytes), "the file is made");
}

MemoryFile::~MemoryFile() { close(descriptor_); }

}  // namespace tgc::fuzz
