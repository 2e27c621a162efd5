gfgen_add_library(state_game SCHEMA game.toml OUTPUT_DIR "${CMAKE_CURRENT_BINARY_DIR}/game")

add_library(state_rig OBJECT rig.c play.c)
target_link_libraries(state_rig PUBLIC state_game test_support)

foreach(part rollback snapshots checksums saves bad_saves)
  gfgen_add_suite(state_${part} SOURCES test_${part}.c LIBRARIES state_rig)
endforeach()
gfgen_add_suite(state_crc SOURCES test_crc.c RUNTIME state/gf_crc.c)
