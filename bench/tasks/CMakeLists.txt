set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ${GFGEN_HAS_LTO})
gfgen_add_library(jobs SCHEMA schema.toml OUTPUT_DIR "${CMAKE_CURRENT_BINARY_DIR}/generated")
add_executable(bench_tasks tasks.cpp)
target_link_libraries(bench_tasks PRIVATE jobs peers)
