gfgen_add_library(state_game SCHEMA game.toml OUTPUT_DIR "${CMAKE_CURRENT_BINARY_DIR}/game")

add_library(state_rig OBJECT rig.c play.c)
target_link_libraries(state_rig PUBLIC state_game test_support)

foreach(part rollback snapshots checksums saves bad_saves)
  gfgen_add_suite(state_${part} SOURCES test_${part}.c LIBRARIES state_rig)
endforeach()

# Without a check hook, a load fills pools in place.
set(unchecked "${CMAKE_CURRENT_BINARY_DIR}/unchecked")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS game.toml)
file(READ game.toml schema)
string(REPLACE [["check", "load"]] [["load"]] schema "${schema}")
file(CONFIGURE OUTPUT "${unchecked}/game.toml" CONTENT "${schema}" @ONLY)
gfgen_add_library(state_unchecked SCHEMA "${unchecked}/game.toml" OUTPUT_DIR "${unchecked}/generated")

add_library(state_unchecked_rig OBJECT rig.c play.c)
target_compile_definitions(state_unchecked_rig PUBLIC UNCHECKED)
target_link_libraries(state_unchecked_rig PUBLIC state_unchecked test_support)

foreach(part rollback saves bad_saves)
  gfgen_add_suite(state_unchecked_${part} SOURCES test_${part}.c LIBRARIES state_unchecked_rig)
endforeach()

gfgen_add_suite(state_crc SOURCES test_crc.c RUNTIME state/gf_crc.c)
