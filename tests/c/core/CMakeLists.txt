gfgen_add_suite(core SOURCES test_core.c RUNTIME gf_core.c gf_names.c)
