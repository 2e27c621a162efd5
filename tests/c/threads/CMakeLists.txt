# The rules that need no second thread are in ../pools.
gfgen_add_library(threads_mail SCHEMA mail.toml OUTPUT_DIR "${CMAKE_CURRENT_BINARY_DIR}/generated")
gfgen_add_suite(threads SOURCES test_threads.c LIBRARIES threads_mail LABELS threads)
gfgen_add_suite(fronts SOURCES test_fronts.c LIBRARIES threads_mail)
target_compile_definitions(test_fronts PRIVATE LAYOUT_THREADS)
target_include_directories(test_fronts PRIVATE ../pools)
