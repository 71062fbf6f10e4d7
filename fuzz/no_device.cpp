// The writers' Watch refers to a graph's device, which none of them has. This spares the fuzzer the
// build of the kernels.
#include <cstdlib>

#include "src/base/run/prepared_state.hpp"

namespace tgc {

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): the library declares it.
Device& PreparedGraph::State::device() const { std::abort(); }

}  // namespace tgc
