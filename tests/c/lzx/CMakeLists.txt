gfgen_add_suite(lzx SOURCES test_lzx.c encoder.c RUNTIME core/gf_core.c xnb/gf_lzx.c)
