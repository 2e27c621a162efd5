gfgen_add_library(caches_arena SCHEMA arena.toml OUTPUT_DIR "${CMAKE_CURRENT_BINARY_DIR}/arena")
gfgen_add_library(caches_kept SCHEMA kept.toml OUTPUT_DIR "${CMAKE_CURRENT_BINARY_DIR}/kept")
target_include_directories(caches_kept PUBLIC .)

add_library(caches_rig OBJECT rig.c)
target_link_libraries(caches_rig PUBLIC caches_arena test_support)

foreach(part rules hooks model)
  gfgen_add_suite(caches_${part} SOURCES test_${part}.c LIBRARIES caches_rig)
endforeach()
target_include_directories(test_caches_rules PRIVATE ../pools)
gfgen_add_suite(caches_reset SOURCES test_reset.c LIBRARIES caches_kept)
