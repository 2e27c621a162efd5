gfgen_add_suite(core SOURCES test_core.c RUNTIME core/gf_core.c core/gf_names.c)
