find_package(GTest REQUIRED)
find_library(GLPK_LIBRARY glpk REQUIRED)
include(GoogleTest)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(tgc_test_support OBJECT ${support_sources})
target_link_libraries(tgc_test_support PUBLIC tgc tgc_internal GTest::gtest GTest::gmock
                                              ${GLPK_LIBRARY})

# What every test program is compiled with.
add_library(tgc_test_program INTERFACE)
target_link_libraries(tgc_test_program INTERFACE tgc tgc_internal GTest::gmock GTest::gtest_main)
# Optimising the assertions would take far longer than running them.
target_compile_options(tgc_test_program INTERFACE -Og)
if(TGC_SANITIZE)
  # The library keeps these checks. On the assertions' own code they take a third of its build.
  target_compile_options(tgc_test_program INTERFACE
    -fno-sanitize=vptr,null,alignment,pointer-overflow,object-size,nonnull-attribute ${checks_as_calls})
endif()

# A program with no tests. The others share its precompiled header, which needs the same flags.
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_executable(tgc_test_headers ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
set_target_properties(tgc_test_headers PROPERTIES RUNTIME_OUTPUT_DIRECTORY . UNITY_BUILD OFF
                                                  EXPORT_COMPILE_COMMANDS OFF)
target_link_libraries(tgc_test_headers PRIVATE tgc_test_program)
target_precompile_headers(tgc_test_headers PRIVATE ${common_headers} <fstream> <random>
                                                   <gmock/gmock.h> <gtest/gtest.h>)

# The interpreter whose pyarrow reads and writes Parquet.
set(pyarrow_python ${PROJECT_SOURCE_DIR}/.venv/bin/python)
if(Python_EXECUTABLE)
  set(pyarrow_python ${Python_EXECUTABLE})
endif()

# One program for each folder that holds *_test.cpp files: solvers/lp gives bin/solvers_lp_test.
file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
list(TRANSFORM test_sources REPLACE "/[^/]*$" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
foreach(folder IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  string(MAKE_C_IDENTIFIER ${folder}_test program)
  add_executable(${program} ${sources})
  target_link_libraries(${program} PRIVATE tgc_test_support tgc_test_program)
  target_precompile_headers(${program} REUSE_FROM tgc_test_headers)
  gtest_discover_tests(${program} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
                       PROPERTIES ENVIRONMENT TGC_PYTHON=${pyarrow_python})
endforeach()
add_dependencies(cli_test tgc_cli)
if(TARGET tgc_mpi)
  add_dependencies(cli_test tgc_mpi)
endif()

add_library(mock_gpu MODULE base/run/mock_gpu/module.cpp)
target_link_libraries(mock_gpu PRIVATE tgc tgc_internal)
add_dependencies(cli_test mock_gpu)
add_dependencies(base_run_test mock_gpu)

add_executable(rank_probe cli/probe/main.cpp)
target_link_libraries(rank_probe PRIVATE tgc tgc_internal)
add_dependencies(cli_test rank_probe)

file(GLOB fuzz_targets CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/fuzz/*targets.cpp)
target_sources(io_formats_test PRIVATE ${fuzz_targets})
target_link_libraries(io_formats_test PRIVATE ZLIB::ZLIB)
target_compile_definitions(io_formats_test PRIVATE TGC_SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/io/formats/data")

# For the linter. The tests build it as a project of its own.
add_executable(consumer EXCLUDE_FROM_ALL consumer/main.cpp)
target_link_libraries(consumer PRIVATE tgc::tgc)

# A test for each file of tests/python, which imports the package from the build folder.
if(TGC_PYTHON)
  file(GLOB python_tests CONFIGURE_DEPENDS python/test_*.py)
  foreach(file IN LISTS python_tests)
    cmake_path(GET file STEM name)
    add_test(NAME Python.${name} COMMAND ${Python_EXECUTABLE} -B -m pytest -q ${file})
    # They are the longest, so they start first.
    set_tests_properties(Python.${name} PROPERTIES
      ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python COST 100)
  endforeach()
endif()
