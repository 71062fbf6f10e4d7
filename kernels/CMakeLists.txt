target_sources(tgc PRIVATE cpu/cpu_device.cpp cpu/cpu_plan.cpp cpu/idle_threads.cpp
                           cpu/panel_algebra.cpp cpu/screen.cpp cpu/sparse_product.cpp
                           cuda/load_module.cpp device/device.cpp device/profile.cpp)

# The CPU loops, once for each SIMD level. The baseline is linked first, so any library function
# that all of them instantiate resolves to the copy that every processor can run.
function(add_simd_level name bytes)
  add_library(tgc_${name} OBJECT cpu/bucket_loops.cpp cpu/panel_loops.cpp cpu/point_loops.cpp
                                 cpu/run_units.cpp)
  target_compile_definitions(tgc_${name} PRIVATE TGC_SIMD_BYTES=${bytes})
  target_compile_options(tgc_${name} PRIVATE -Wno-psabi ${ARGN})
  if(TGC_SANITIZE AND NOT name STREQUAL baseline)
    # Otherwise every cell stays in memory, and guarding it takes half of the tests' time. The
    # baseline is the same source, and keeps its scopes guarded.
    target_compile_options(tgc_${name} PRIVATE -O1 -fno-sanitize-address-use-after-scope)
  endif()
  target_link_libraries(tgc_${name} PRIVATE tgc_internal)
  target_link_libraries(tgc PRIVATE tgc_${name})
endfunction()

add_simd_level(baseline 16)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_simd_level(avx2 32 -mavx2 -mfma)
  add_simd_level(avx512 64 -mavx512f -mavx512vl -mavx512dq -mavx512bw)
endif()
