# A project of its own, since libFuzzer needs clang and only the readers need to be built.
cmake_minimum_required(VERSION 3.22)
project(tgc_fuzz LANGUAGES CXX)
cmake_path(GET PROJECT_SOURCE_DIR PARENT_PATH root)

find_package(fmt REQUIRED)
find_package(ZLIB REQUIRED)
find_library(ZIP_LIBRARY zip REQUIRED)

include(${root}/cmake/embed.cmake)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp ${root}/src/io/*.cpp)
foreach(name base/features base/fingerprint base/points base/graph/add_nodes base/graph/from_edges
             base/graph/graph base/graph/locality base/graph/stored_rows base/run/watch cluster/sets/checkpoint)
  list(APPEND sources ${root}/src/${name}.cpp)
endforeach()
add_executable(tgc-fuzz ${sources} ${parquet_bridge} ${root}/tests/support/temp_dir.cpp)
set_target_properties(tgc-fuzz PROPERTIES CXX_STANDARD 20 UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(tgc-fuzz PRIVATE ${root} ${root}/include)
target_compile_definitions(tgc-fuzz PRIVATE FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
                                            _GLIBCXX_ASSERTIONS)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
# OpenMP is linked and its pragmas are not compiled, so a finding repeats. Sections let the linker
# drop what no reader calls.
target_compile_options(tgc-fuzz PRIVATE -O1 -gline-tables-only -ffunction-sections ${sanitizers})
target_link_options(tgc-fuzz PRIVATE -fopenmp -Wl,--gc-sections ${sanitizers})
target_link_libraries(tgc-fuzz PRIVATE fmt::fmt ZLIB::ZLIB ${ZIP_LIBRARY})
