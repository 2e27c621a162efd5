add_executable(bench_lzx bench_lzx.cpp "${GFGEN_ROOT}/runtime/xnb/gf_lzx.c"
                         "${GFGEN_ROOT}/runtime/core/gf_core.c")
target_include_directories(bench_lzx PRIVATE "${GFGEN_ROOT}/runtime/core" "${GFGEN_ROOT}/runtime/xnb")

find_path(MSPACK_INCLUDE_DIR mspack.h)
find_library(MSPACK_LIBRARY mspack)
if(MSPACK_INCLUDE_DIR AND MSPACK_LIBRARY)
  target_compile_definitions(bench_lzx PRIVATE HAVE_MSPACK)
  target_include_directories(bench_lzx SYSTEM PRIVATE "${MSPACK_INCLUDE_DIR}")
  target_link_libraries(bench_lzx PRIVATE "${MSPACK_LIBRARY}")
endif()
