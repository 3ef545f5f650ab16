#include "base/pack.h"
#include "tests/fuzz/page_csv.h"
#include "tests/unit/unit.h"

static void a_page_splits_any_short_csv_as_libcsv_does(void **state)
{
    (void)state;
    static const char alphabet[] = "a \",\n\t";
    enum { LETTERS = sizeof alphabet - 1, LONGEST = 7 };
    for (size_t size = 1, count = LETTERS; size <= LONGEST; size++, count *= LETTERS) {
        for (size_t number = 0; number < count; number++) {
            uint8_t text[LONGEST + 1] = {0};
            for (size_t i = 0, rest = number; i < size; i++, rest /= LETTERS)
                text[i] = (uint8_t)alphabet[rest % LETTERS];
            if (!page_splits_as_libcsv(text, size, ',') || !page_splits_as_libcsv(text, size, '\t'))
                fail_msg("they differ on [%s]", text);
        }
    }
}

static void a_pack_reads_back_its_latest_records_and_refuses_a_cut(void **state)
{
    (void)state;
    vr_pack written = {0};
    vr_pack_put(&written, VR_RECORD_FILE, 7, vr_string_bytes("old"));
    vr_pack_put(&written, VR_RECORD_URL, 7, vr_string_bytes("other"));
    vr_pack_put(&written, VR_RECORD_FILE, 7, vr_string_bytes("new!"));
    vr_pack_close(&written);
    assert_int_equal(written.bytes.length, 16 + 5 + 16 + 4);
    for (size_t size = 1; size <= written.bytes.length; size++) {
        vr_buffer copy = {0};
        vr_pack read;
        vr_buffer_add_bytes(&copy, written.bytes.chars, size);
        assert_int_equal(vr_pack_open(&read, copy), size == 16 + 5 || size == written.bytes.length);
        vr_pack_record record = vr_pack_find(&read, VR_RECORD_FILE, 7);
        char text[5] = "";
        vr_transfer(&record, text, 4);
        assert_string_equal(text, size == written.bytes.length ? "new!" : "");
        vr_transfer(&record, text, 1);
        assert_true(record.failed);
        vr_pack_free(&read);
    }
    vr_pack_free(&written);
}

TEST_GROUP(page, cmocka_unit_test(a_page_splits_any_short_csv_as_libcsv_does),
           cmocka_unit_test(a_pack_reads_back_its_latest_records_and_refuses_a_cut));
