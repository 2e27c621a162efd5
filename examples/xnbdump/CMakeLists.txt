cmake_minimum_required(VERSION 3.21)
project(xnbdump LANGUAGES C)

find_package(gfgen REQUIRED)

gfgen_add_library(xnbdump_content SCHEMA schema.toml OUTPUT_DIR "${PROJECT_BINARY_DIR}/generated")
add_executable(xnbdump main.c json.c values.c assets.c)
target_link_libraries(xnbdump PRIVATE xnbdump_content)
