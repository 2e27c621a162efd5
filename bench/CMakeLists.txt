# The benchmarks, built and run by scripts/bench. Each folder here with a CMakeLists.txt is picked
# up. Every peer is optional.
cmake_minimum_required(VERSION 3.21)
project(gfgen_bench LANGUAGES C CXX)

set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
add_compile_options(-O2 -g -DNDEBUG -Wall -Wextra)
include_directories("${PROJECT_SOURCE_DIR}")

get_filename_component(GFGEN_ROOT "${PROJECT_SOURCE_DIR}" DIRECTORY)
add_subdirectory("${GFGEN_ROOT}" gfgen)

include(CheckIPOSupported)
check_ipo_supported(RESULT GFGEN_HAS_LTO)

add_library(peers INTERFACE)
target_link_libraries(peers INTERFACE ${CMAKE_DL_LIBS})
find_path(ENTT_INCLUDE_DIR entt/entt.hpp)
if(ENTT_INCLUDE_DIR)
  target_include_directories(peers SYSTEM INTERFACE "${ENTT_INCLUDE_DIR}")
endif()
find_package(foonathan_memory QUIET)
if(foonathan_memory_FOUND)
  target_compile_definitions(peers INTERFACE WITH_FOONATHAN)
  target_link_libraries(peers INTERFACE foonathan_memory)
endif()

file(GLOB benchmarks CONFIGURE_DEPENDS "*/CMakeLists.txt")
foreach(benchmark IN LISTS benchmarks)
  get_filename_component(folder "${benchmark}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()
