# With GFGEN_TEST_SINGLE, each suite's library comes from a copy of its schema that says
# output = "single". CMake keeps the package's own function, with an underscore before its name.
function(gfgen_add_library target)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "SCHEMA;OUTPUT_DIR;RUNTIME" "")
  if(NOT DEFINED ARG_RUNTIME)
    get_filename_component(schema "${ARG_SCHEMA}" ABSOLUTE)
    cmake_path(GET schema FILENAME name)
    cmake_path(GET schema PARENT_PATH schema_dir)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${schema}")
    file(READ "${schema}" text)
    if(NOT "\n${text}" MATCHES "\n\\[project\\]")
      string(APPEND text "\n[project]\n")
    endif()
    string(REPLACE "\n[project]" "\n[project]\noutput = \"single\"" text "\n${text}")
    set(copy "${CMAKE_CURRENT_BINARY_DIR}/${target}.single/${name}")
    file(WRITE "${copy}" "${text}")
    _gfgen_add_library(${target} SCHEMA "${copy}" OUTPUT_DIR "${ARG_OUTPUT_DIR}")
    target_include_directories(${target} PUBLIC "${schema_dir}")
  else()
    _gfgen_add_library(${target} ${ARGN})
  endif()
  # For the tests that include a runtime header by name. Its guard is set already.
  target_include_directories(${target} PUBLIC ${runtime_folders})
endfunction()

# A few suites link two schemas, and so two equal copies of the runtime. A game cannot.
add_link_options(LINKER:--allow-multiple-definition)
