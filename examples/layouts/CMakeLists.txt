cmake_minimum_required(VERSION 3.21)
project(layouts LANGUAGES C)

find_package(gfgen REQUIRED)

gfgen_add_library(layouts_code SCHEMA schema.toml OUTPUT_DIR "${PROJECT_BINARY_DIR}/generated")

add_executable(layouts main.c)
target_link_libraries(layouts PRIVATE layouts_code)
