gfgen_add_library(tasks_jobs SCHEMA jobs.toml OUTPUT_DIR "${CMAKE_CURRENT_BINARY_DIR}/jobs")
gfgen_add_library(tasks_errands SCHEMA errands.toml OUTPUT_DIR "${CMAKE_CURRENT_BINARY_DIR}/errands")

add_library(tasks_rig OBJECT rig.c)
target_link_libraries(tasks_rig PUBLIC tasks_jobs test_support)

foreach(part rules reentry queue traces)
  gfgen_add_suite(tasks_${part} SOURCES test_${part}.c LIBRARIES tasks_rig tasks_jobs)
endforeach()
gfgen_add_suite(tasks_model SOURCES test_model.c LIBRARIES tasks_errands)

foreach(math exact fast)
  gfgen_add_library(tasks_alarms_${math} SCHEMA alarms.toml
    OUTPUT_DIR "${CMAKE_CURRENT_BINARY_DIR}/alarms_${math}")
  gfgen_add_suite(tasks_delays_${math} SOURCES test_delays.c LIBRARIES tasks_alarms_${math})
endforeach()
target_compile_options(tasks_alarms_fast PRIVATE $<$<C_COMPILER_ID:GNU,Clang>:-O2 -ffast-math>)

gfgen_add_library(tasks_camp SCHEMA camp.toml OUTPUT_DIR "${CMAKE_CURRENT_BINARY_DIR}/camp")
gfgen_add_library(tasks_later_camp SCHEMA later_camp.toml
  OUTPUT_DIR "${CMAKE_CURRENT_BINARY_DIR}/later_camp")
gfgen_add_suite(tasks_in_state SOURCES test_in_state.c LIBRARIES tasks_camp tasks_later_camp)

file(GLOB traces CONFIGURE_DEPENDS traces/*.txt)
list(JOIN traces "\",\n\"" traces)
file(CONFIGURE OUTPUT trace_paths.h CONTENT "\"@traces@\"\n" @ONLY)
target_include_directories(test_tasks_traces PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_options(test_tasks_traces PRIVATE $<$<PLATFORM_ID:Emscripten>:-sNODERAWFS>) # Real files.
