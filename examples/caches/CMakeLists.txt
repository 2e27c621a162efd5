cmake_minimum_required(VERSION 3.21)
project(caches LANGUAGES C)

find_package(gfgen REQUIRED)

gfgen_add_library(caches_code SCHEMA schema.toml OUTPUT_DIR "${PROJECT_BINARY_DIR}/generated")

add_executable(caches main.c)
target_link_libraries(caches PRIVATE caches_code)
