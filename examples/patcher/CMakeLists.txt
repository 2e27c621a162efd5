cmake_minimum_required(VERSION 3.21)
project(patcher LANGUAGES C)

find_package(gfgen REQUIRED)

gfgen_add_library(patcher_code SCHEMA schema.toml OUTPUT_DIR "${PROJECT_BINARY_DIR}/generated")
gfgen_pack_content(patcher_assets SCHEMA schema.toml SOURCE_DIR assets
                   OUTPUT_DIR "${PROJECT_BINARY_DIR}/served")

add_executable(patcher main.c server.c)
target_link_libraries(patcher PRIVATE patcher_code)
add_dependencies(patcher patcher_assets)
