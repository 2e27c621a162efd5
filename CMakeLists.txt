# Added to a game with add_subdirectory or FetchContent, this only defines the gfgen_* functions.
# At the top level it also builds the tests.
cmake_minimum_required(VERSION 3.21)
project(gfgen LANGUAGES C)

include(cmake/gfgenConfig.cmake)

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

set(GFGEN_SANITIZE "" CACHE STRING "Sanitizers for the tests, such as address,undefined")
option(GFGEN_TEST_SINGLE "Generate the tests' code with output = \"single\"" OFF)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror)
if(GFGEN_SANITIZE)
  add_compile_options(-fsanitize=${GFGEN_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${GFGEN_SANITIZE})
endif()

enable_testing()
add_subdirectory(tests/c)
