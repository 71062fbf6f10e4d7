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

/// A list that a launch appends to. Its order varies between runs, and must not affect a result.
struct GrowingList {
  View<Node> nodes;
  View<Offset> size;
  View<Node> trays;  ///< Scratch, with `tray_size` places for each item.
  int tray_size;
};

/// One item's additions to a list. It gathers them in its tray and then reserves their places
/// together, since an atomic addition for each node would keep the threads waiting.
class Appender {
 public:
  TGC_PORTABLE Appender(const GrowingList& list, Offset item)
      : list_(list), tray_(item * list.tray_size) {}

  template <class M>
  TGC_PORTABLE void add(M m, Node node) {
    m.store(list_.trays, tray_ + held_, node);
    if (++held_ == list_.tray_size) flush(m);
  }

  /// An item must end with this.
  template <class M>
  TGC_PORTABLE void flush(M m) {
    if (held_ == 0) return;
    const Offset first = m.reserve(list_.size, 0, held_);
    for (int index = 0; index < held_; ++index) {
      m.store(list_.nodes, first + index, m.load(list_.trays, tray_ + index));
    }
    held_ = 0;
  }

 private:
  GrowingList list_;
  Offset tray_;
  int held_ = 0;
};

}  // namespace tgc
