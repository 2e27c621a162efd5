# The cmocka suites. Each folder here with a CMakeLists.txt is picked up.

find_path(CMOCKA_INCLUDE_DIR cmocka.h REQUIRED)
find_library(CMOCKA_LIBRARY cmocka REQUIRED)

file(GLOB runtime_folders CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/runtime/*")

add_library(test_support STATIC support/support.c support/folders.c)
target_include_directories(test_support PUBLIC support ${runtime_folders})
target_include_directories(test_support SYSTEM PUBLIC "${CMOCKA_INCLUDE_DIR}")
target_link_libraries(test_support PUBLIC "${CMOCKA_LIBRARY}")

if(GFGEN_TEST_SINGLE)
  include(single_form.cmake)
endif()

# gfgen_add_suite(name SOURCES file... [RUNTIME core/gf_core.c...] [LIBRARIES target...] [LABELS label...])
#
# One program and one CTest test. RUNTIME compiles runtime files in directly; LIBRARIES takes the
# targets that gfgen_add_library makes. The label `threads` selects a suite for ThreadSanitizer.
function(gfgen_add_suite name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;RUNTIME;LIBRARIES;LABELS")
  list(TRANSFORM ARG_RUNTIME PREPEND "${PROJECT_SOURCE_DIR}/runtime/")
  add_executable(test_${name} ${ARG_SOURCES} ${ARG_RUNTIME})
  target_link_libraries(test_${name} PRIVATE ${ARG_LIBRARIES} test_support)
  add_test(NAME ${name} COMMAND test_${name})
  set_tests_properties(${name} PROPERTIES LABELS "${ARG_LABELS}" TIMEOUT 300 SKIP_RETURN_CODE 77)
  if("threads" IN_LIST ARG_LABELS)
    # The runtime uses Windows' own threads, but the tests use pthreads.
    target_link_options(test_${name} PRIVATE $<$<PLATFORM_ID:Windows>:-pthread>)
    add_dependencies(thread_suites test_${name})
  endif()
endfunction()

add_custom_target(thread_suites)

# Every runtime file must compile everywhere, whether or not a suite uses it.
file(GLOB runtime CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/runtime/*/*.c")
list(FILTER runtime EXCLUDE REGEX "/gf_libcurl\\.c$") # The network tests build it.
add_library(whole_runtime OBJECT ${runtime})
target_include_directories(whole_runtime PRIVATE ${runtime_folders})

file(GLOB suites CONFIGURE_DEPENDS "*/CMakeLists.txt")
foreach(suite IN LISTS suites)
  get_filename_component(folder "${suite}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()
