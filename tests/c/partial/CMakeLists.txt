gfgen_add_suite(partial SOURCES test_partial.c RUNTIME system/gf_file.c system/gf_partial.c core/gf_text.c)
