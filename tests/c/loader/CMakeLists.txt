# The files and the content types are those of the content suites.
gfgen_add_library(loader_tasks SCHEMA loads.toml OUTPUT_DIR "${CMAKE_CURRENT_BINARY_DIR}/generated")
gfgen_add_suite(loader SOURCES rig.c test_loader.c
                LIBRARIES loader_tasks content_world LABELS threads)
foreach(part agreement scenes)
  gfgen_add_suite(loader_${part} SOURCES rig.c test_${part}.c
                  LIBRARIES loader_tasks content_world LABELS threads)
endforeach()
