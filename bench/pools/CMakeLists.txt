gfgen_add_library(objects SCHEMA schema.toml OUTPUT_DIR "${CMAKE_CURRENT_BINARY_DIR}/generated")

foreach(name acquire iterate pairs threads)
  add_executable(bench_${name} ${name}.cpp)
  target_link_libraries(bench_${name} PRIVATE objects peers)
endforeach()

target_sources(bench_iterate PRIVATE columns.c)
set_source_files_properties(columns.c PROPERTIES COMPILE_OPTIONS -O3)
