cmake_minimum_required(VERSION 3.21)
project(rollback LANGUAGES C)

find_package(gfgen REQUIRED)

gfgen_add_library(rollback_code SCHEMA schema.toml OUTPUT_DIR "${PROJECT_BINARY_DIR}/generated")

add_executable(rollback main.c rules.c link.c session.c)
target_link_libraries(rollback PRIVATE rollback_code)
