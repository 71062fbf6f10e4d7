// Lists of nodes that one launch fills and the next reads. Their sizes stay on the device, so a
// plan can run many rounds: each launch has a fixed number of items, which share the list.
#pragma once

#include "kernels/body/memory.hpp"
#include "kernels/ops/arithmetic.hpp"

namespace tgc {

/// How a launch's items divide a range. A CPU's thread wants consecutive places, and a GPU wants
/// its neighbouring threads to have them.
struct ItemShares {
  Offset items;
  bool interleaved;

  /// Calls `use(index)` for the item's part of [0, `count`).
  template <class Use>
  TGC_PORTABLE void each(Offset item, Offset count, Use use) const {
    Offset index = item;
    Offset stride = items;
    if (!interleaved) {
      const Offset share = (count + items - 1) / items;
      index = item * share;
      count = lesser(count, index + share);
      stride = 1;
    }
    for (; index < count; index += stride) use(index);
  }
};

/// A list in two parts, at the two ends of its array. Each half of a launch's items appends to its
/// own part and reads mostly that part in the next, so it keeps to nodes that are in its cache. The
/// order varies between runs, and must not affect a result.
struct WorkList {
  /// The parts' sizes lie this far apart, on cache lines of their own.
  static constexpr int kSizeStride = 8;

  View<Node> nodes;
  View<Offset> sizes;
};

/// A list that no item of the launch appends to.
class ListReader {
 public:
  template <class M>
  TGC_PORTABLE ListReader(M m, const WorkList& list)
      : nodes_(list.nodes),
        front_(m.load(list.sizes, 0)),
        size_(front_ + m.load(list.sizes, WorkList::kSizeStride)) {}

  [[nodiscard]] TGC_PORTABLE Offset size() const { return size_; }

  template <class M>
  [[nodiscard]] TGC_PORTABLE Node at(M m, Offset index) const {
    return m.load(nodes_, index < front_ ? index : nodes_.size - size_ + index);
  }

 private:
  View<const Node> nodes_;
  Offset front_;
  Offset size_;
};

/// Scratch, with `size` places for each item.
struct Trays {
  View<Node> places;
  int size;
};

/// One item's additions to a list. It gathers them in its tray and then reserves their places
/// together, since an atomic addition for each node would keep the threads waiting.
class Appender {
 public:
  TGC_PORTABLE Appender(const WorkList& list, const Trays& trays, Offset item)
      : list_(list),
        tray_(trays.places.part(item * trays.size, trays.size)),
        at_back_(2 * item * trays.size >= trays.places.size) {}

  template <class M>
  TGC_PORTABLE void add(M m, Node node) {
    m.store(tray_, held_, node);
    if (++held_ == tray_.size) flush(m);
  }

  /// An item must end with this.
  template <class M>
  TGC_PORTABLE void flush(M m) {
    if (held_ == 0) return;
    const Offset before = m.reserve(list_.sizes, at_back_ ? WorkList::kSizeStride : 0, held_);
    const Offset first = at_back_ ? list_.nodes.size - before - held_ : before;
    for (int index = 0; index < held_; ++index) {
      m.store(list_.nodes, first + index, m.load(tray_, index));
    }
    held_ = 0;
  }

 private:
  WorkList list_;
  View<Node> tray_;
  bool at_back_;
  int held_ = 0;
};

}  // namespace tgc
