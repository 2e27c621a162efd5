gfgen_add_library(bench_assets SCHEMA schema.toml OUTPUT_DIR "${CMAKE_CURRENT_BINARY_DIR}/generated")
add_executable(bench_content bench_content.cpp)
target_link_libraries(bench_content PRIVATE bench_assets)
