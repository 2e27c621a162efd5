gfgen_add_suite(lzx SOURCES test_lzx.c encoder.c RUNTIME gf_core.c gf_lzx.c)
