gfgen_add_suite(partial SOURCES test_partial.c RUNTIME system/gf_partial.c system/gf_path.c)
