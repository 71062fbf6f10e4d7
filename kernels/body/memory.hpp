// How portable code reads and writes a device's memory. The checking device has its own version,
// which watches every access.
#pragma once

#include <cstdint>
#include <type_traits>

#include "kernels/body/view.hpp"

namespace tgc {

/// Keeps an argument from deciding a template's type.
template <class T>
using Same = std::type_identity_t<T>;

struct PlainMemory {
  template <class T>
  TGC_PORTABLE static std::remove_const_t<T> load(View<T> view, Offset index) {
#ifdef __CUDA_ARCH__
    // The read-only path also lets the compiler issue this load ahead of earlier stores.
    if constexpr (std::is_const_v<T>) {
      return __ldg(view.data + index);
    } else {
      return view.data[index];
    }
#else
    return view.data[index];
#endif
  }
  template <class T>
  TGC_PORTABLE static void store(View<T> view, Offset index, Same<T> value) {
    view.data[index] = value;
  }

  /// Hints to a CPU that a place will be read soon. It may lie one past the end.
  template <class T>
  TGC_PORTABLE static void expect([[maybe_unused]] View<T> view, [[maybe_unused]] Offset index) {
#ifndef __CUDACC__
    __builtin_prefetch(view.data + index);
#endif
  }

  // The rest serve places that several threads of a pass use. They take integers alone, so that a
  // result need not depend on the threads' order.

  template <class T>
  TGC_PORTABLE static T peek(View<T> view, Offset index) {
#ifdef __CUDA_ARCH__
    return *static_cast<volatile T*>(view.data + index);
#else
    return __atomic_load_n(view.data + index, __ATOMIC_RELAXED);
#endif
  }
  template <class T>
  TGC_PORTABLE static void poke(View<T> view, Offset index, Same<T> value) {
#ifdef __CUDA_ARCH__
    *static_cast<volatile T*>(view.data + index) = value;
#else
    __atomic_store_n(view.data + index, value, __ATOMIC_RELAXED);
#endif
  }
  /// Adds `value`, and returns what the place held. That depends on the threads' order.
  TGC_PORTABLE static std::int64_t reserve(View<std::int64_t> view, Offset index,
                                           std::int64_t value) {
#ifdef __CUDA_ARCH__
    return static_cast<std::int64_t>(
        atomicAdd(reinterpret_cast<unsigned long long*>(view.data + index),
                  static_cast<unsigned long long>(value)));
#else
    return __atomic_fetch_add(view.data + index, value, __ATOMIC_RELAXED);
#endif
  }
  TGC_PORTABLE static void add(View<std::int64_t> view, Offset index, std::int64_t value) {
    reserve(view, index, value);
  }
  /// Stores `value` if the place holds `expected`. Returns what it held.
  template <class T>
  TGC_PORTABLE static T swap_if(View<T> view, Offset index, Same<T> expected, Same<T> value) {
#ifdef __CUDA_ARCH__
    using Word = std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;
    return static_cast<T>(atomicCAS(reinterpret_cast<Word*>(view.data + index),
                                    static_cast<Word>(expected), static_cast<Word>(value)));
#else
    __atomic_compare_exchange_n(view.data + index, &expected, value, false, __ATOMIC_RELAXED,
                                __ATOMIC_RELAXED);
    return expected;
#endif
  }
  /// Leaves the greater of `value` and what the place holds. Looking first spares most writes.
  template <class T>
  TGC_PORTABLE static void raise(View<T> view, Offset index, Same<T> value) {
    T held = peek(view, index);
#ifdef __CUDA_ARCH__
    using Word = std::conditional_t<sizeof(T) == 4, int, long long>;
    if (held < value) atomicMax(reinterpret_cast<Word*>(view.data + index), Word{value});
#else
    while (held < value && !__atomic_compare_exchange_n(view.data + index, &held, value, true,
                                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
#endif
  }
};

}  // namespace tgc
