gfgen_add_library(ranges SCHEMA schema.toml OUTPUT_DIR "${CMAKE_CURRENT_BINARY_DIR}/generated")

add_executable(bench_ranges ranges.cpp)
target_link_libraries(bench_ranges PRIVATE ranges)
