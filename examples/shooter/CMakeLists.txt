cmake_minimum_required(VERSION 3.21)
project(shooter LANGUAGES C)

find_package(gfgen REQUIRED)
find_package(SDL2 2.0.18 REQUIRED)

set(content "${PROJECT_BINARY_DIR}/content")
gfgen_add_library(shooter_code SCHEMA schema.toml OUTPUT_DIR "${PROJECT_BINARY_DIR}/generated")
# SDL's blend modes take straight alpha.
gfgen_pack_content(shooter_content SCHEMA schema.toml SOURCE_DIR assets OUTPUT_DIR "${content}"
                   OPTIONS --no-premultiply --no-dotnet-warnings -q)

add_executable(shooter
  src/autopilot.c src/buffs.c src/draw.c src/enemies.c src/game.c src/glow.c src/headless.c
  src/heap.c src/history.c src/hud.c src/inspector.c src/levels.c src/main.c src/particles.c
  src/play.c src/player.c src/saves.c src/screen.c)
target_compile_definitions(shooter PRIVATE SDL_MAIN_HANDLED)
target_link_libraries(shooter PRIVATE shooter_code SDL2::SDL2 $<$<BOOL:${UNIX}>:m>)
add_dependencies(shooter shooter_content)
