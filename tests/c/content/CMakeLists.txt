gfgen_add_library(content_game SCHEMA game.toml OUTPUT_DIR "${CMAKE_CURRENT_BINARY_DIR}/game")
gfgen_add_library(content_other SCHEMA other.toml OUTPUT_DIR "${CMAKE_CURRENT_BINARY_DIR}/other"
                  RUNTIME none)
target_link_libraries(content_other PUBLIC content_game)

add_library(content_world OBJECT files.c)
target_include_directories(content_world PUBLIC .)
target_link_libraries(content_world PUBLIC content_game)

add_library(content_files OBJECT samples.c exercise.c suite.c)
target_link_libraries(content_files PUBLIC content_game test_support)

foreach(part readers stock manager hooks owners bad_input)
  gfgen_add_suite(content_${part} SOURCES test_${part}.c
                  LIBRARIES content_files content_world content_other)
endforeach()
