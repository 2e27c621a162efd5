cmake_minimum_required(VERSION 3.21)
project(basics LANGUAGES C)

find_package(gfgen REQUIRED)

gfgen_add_library(basics_code SCHEMA schema.toml OUTPUT_DIR generated)

add_executable(basics main.c)
target_link_libraries(basics PRIVATE basics_code)
