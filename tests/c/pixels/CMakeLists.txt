gfgen_add_suite(pixels SOURCES test_pixels.c RUNTIME core/gf_core.c assets/gf_pixels.c)
