# tests/python/pools/test_instruction_counts.py builds and measures this. The target is for the linter.
gfgen_add_library(counts SCHEMA schema.toml OUTPUT_DIR "${CMAKE_CURRENT_BINARY_DIR}/generated")
add_executable(hot_paths hot_paths.c)
target_link_libraries(hot_paths PRIVATE counts)
set_target_properties(counts hot_paths PROPERTIES EXCLUDE_FROM_ALL ON)
