/* The files of a download, under UTF-8 names. Unlike the network tests, this runs everywhere. */
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "folders.h"
#include "gf_partial.h"
#include "gf_path.h"
#include "support.h"

#define FOLDER "\344\270\213\350\275\275 \303\251"
#define WHOLE FOLDER "/\360\237\216\256.bin"

static char path[] = WHOLE ".part";

static void download(const char *text, size_t resumes_at, bool finishes) {
    GfiPartial file = {0};
    assert_true(gfi_partial_open(&file, path));
    assert_int_equal(file.size, resumes_at);
    assert_true(gfi_partial_write(&file, text, strlen(text)));
    assert_true(!finishes || gfi_partial_commit(&file, path, WHOLE));
    gfi_partial_close(&file, path);
}

static void assert_whole_is(const char *expected) {
    char text[16] = "";
    FILE *file = gfi_fopen(WHOLE, "rb");
    assert_non_null(file);
    assert_int_equal(fread(text, 1, sizeof text - 1, file), strlen(expected));
    fclose(file);
    assert_string_equal(text, expected);
}

static void a_file_resumes_and_replaces_its_destination(void **state) {
    (void)state;
    download("a\n", 0, false);
    download("\r\n\032z", 2, true);
    assert_whole_is("a\n\r\n\032z");
    download("new", 0, true);
    assert_whole_is("new");
    assert_true(test_remove(WHOLE) && test_remove(FOLDER));
}

static void an_emptied_file_is_deleted(void **state) {
    (void)state;
    GfiPartial file = {0};
    download("old", 0, false);
    assert_true(gfi_partial_open(&file, path) && gfi_partial_empty(&file));
    gfi_partial_close(&file, path);
    assert_true(test_remove(FOLDER));
}

static void a_file_has_one_writer(void **state) {
    (void)state;
#ifdef __EMSCRIPTEN__
    skip(); /* Its file system has no locks. */
#endif
    GfiPartial first = {0}, second = {0};
    assert_true(gfi_partial_open(&first, path));
    assert_false(gfi_partial_open(&second, path));
    assert_int_equal(errno, EBUSY);
    gfi_partial_close(&first, path);
    assert_true(test_remove(FOLDER));
}

static void what_was_written_reads_back(void **state) {
    (void)state;
    GfiPartial file = {0};
    char text[4] = "";
    assert_true(gfi_partial_open(&file, path) && gfi_partial_write(&file, "ab\r\nc", 5));
    assert_true(gfi_partial_read(&file, 1, text, 3));
    assert_string_equal(text, "b\r\n");
    assert_false(gfi_partial_read(&file, 3, text, 3));
    assert_true(gfi_partial_read(&file, 0, text, 1) && gfi_partial_write(&file, "d", 1));
    assert_true(gfi_partial_commit(&file, path, WHOLE));
    assert_whole_is("ab\r\ncd");
    assert_true(test_remove(WHOLE) && test_remove(FOLDER));
}

static void a_replaced_file_keeps_its_mode(void **state) {
    (void)state;
#ifdef _WIN32
    skip();
#else
    static const unsigned modes[] = {0755, 0600, 0444, 0640};
    download("old", 0, true);
    for (size_t i = 0; i < sizeof modes / sizeof *modes; i++) {
        GfiPartial file = {0};
        struct stat status;
        assert_int_equal(chmod(WHOLE, modes[i]), 0);
        assert_true(gfi_partial_open(&file, path));
        gfi_partial_guard(&file, WHOLE);
        assert_int_equal(stat(path, &status), 0);
        assert_int_equal(status.st_mode & 0777, (modes[i] & 0666) | 0600);
        assert_true(gfi_partial_commit(&file, path, WHOLE));
        assert_int_equal(stat(WHOLE, &status), 0);
        assert_int_equal(status.st_mode & 0777, modes[i]);
    }
    assert_true(test_remove(WHOLE) && test_remove(FOLDER));
#endif
}

static int remove_leftovers(void **state) {
    (void)state;
    test_remove(path);
    test_remove(WHOLE);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_file_resumes_and_replaces_its_destination, remove_leftovers),
        cmocka_unit_test_setup(an_emptied_file_is_deleted, remove_leftovers),
        cmocka_unit_test_setup(a_file_has_one_writer, remove_leftovers),
        cmocka_unit_test_setup(what_was_written_reads_back, remove_leftovers),
        cmocka_unit_test_setup(a_replaced_file_keeps_its_mode, remove_leftovers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
