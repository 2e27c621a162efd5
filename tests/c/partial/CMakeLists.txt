gfgen_add_suite(partial SOURCES test_partial.c RUNTIME gf_file.c gf_partial.c gf_text.c)
