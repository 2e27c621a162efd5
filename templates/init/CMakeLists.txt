cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES C)

# An installed gfgen comes first. Check in cmake/ and generated/, and the game also builds on a
# machine that has neither gfgen nor Python.
find_package(gfgen REQUIRED PATHS "${CMAKE_CURRENT_SOURCE_DIR}/cmake" NO_CMAKE_FIND_ROOT_PATH)

gfgen_add_library(game_generated SCHEMA schema.toml OUTPUT_DIR generated)

add_executable(game main.c)
target_link_libraries(game PRIVATE game_generated)
