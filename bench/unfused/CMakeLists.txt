# The peer of tgc's fused step on a GPU.
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(tgc_unfused main.cpp problem.cpp on_gpu.cu ../workloads.cpp)
set_target_properties(tgc_unfused PROPERTIES OUTPUT_NAME tgc-unfused CUDA_STANDARD 20
                                             CUDA_RUNTIME_LIBRARY Static)
target_compile_options(tgc_unfused PRIVATE
  "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;--Werror=all-warnings>")
target_link_libraries(tgc_unfused PRIVATE tgc tgc_internal CLI11::CLI11 nlohmann_json::nlohmann_json
                                          CUDA::cusparse)
add_dependencies(tgc_unfused tgc_cuda)
