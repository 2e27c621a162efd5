gfgen_add_library(determinism SCHEMA replay.toml OUTPUT_DIR "${CMAKE_CURRENT_BINARY_DIR}/generated")
gfgen_add_suite(determinism SOURCES test_replay.c arena.c LIBRARIES determinism)
gfgen_add_suite(determinism_seeds SOURCES test_seeds.c LIBRARIES determinism)
