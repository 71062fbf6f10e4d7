# Writes a source that holds the text of the Parquet bridge, and sets `parquet_bridge` to its path.

cmake_path(SET bridge_script NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../src/io/parquet/bridge.py)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${bridge_script})
file(READ ${bridge_script} bridge_text)
set(parquet_bridge ${PROJECT_BINARY_DIR}/embedded/parquet_bridge.cpp)
file(CONFIGURE OUTPUT ${parquet_bridge} @ONLY CONTENT [[
#include "src/io/parquet/arrow_process.hpp"

const char* const tgc::io::kParquetBridge = R"python(@bridge_text@)python";
]])
