gfgen_add_suite(pixels SOURCES test_pixels.c RUNTIME gf_core.c gf_pixels.c)
