set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ${GFGEN_HAS_LTO})
gfgen_add_library(arena SCHEMA schema.toml OUTPUT_DIR "${CMAKE_CURRENT_BINARY_DIR}/generated")
add_executable(bench_frame frame.cpp)
target_link_libraries(bench_frame PRIVATE arena peers)
