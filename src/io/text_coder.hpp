// Numbers the distinct texts of a column, in the order of their first appearance.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace tgc::io {

class TextCoder {
 public:
  std::int32_t code(std::string_view text) {
    auto entry = codes_.find(text);
    if (entry == codes_.end()) {
      entry = codes_.emplace(text, static_cast<std::int32_t>(texts_.size())).first;
      texts_.emplace_back(text);
    }
    return entry->second;
  }

  [[nodiscard]] const std::vector<std::string>& texts() const { return texts_; }

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;  // NOLINT(readability-identifier-naming)
  };

  std::vector<std::string> texts_;
  std::unordered_map<std::string, std::int32_t, Hash, std::equal_to<>> codes_;
};

}  // namespace tgc::io
