#include <stdlib.h>
#include <string.h>

#include "fuzzer/base/rng.h"
#include "fuzzer/engine/solve/record_edits.h"
#include "tests/fuzzer/unit.h"

static Record record;
static uint8_t room[256];
static Input draft = {room, 0, sizeof room - 1};

/* Reads the text, starts the draft, and returns the item with this number. */
static const Item *item_of(const char *text, size_t number) {
    record_read(&record, bytes_of_text(text));
    input_assign(&draft, record.text);
    assert_true(number < record.count);
    return &record.items[number];
}

static void check_draft(const char *expected) {
    room[draft.size] = 0;
    assert_string_equal((char *)room, expected);
}

static void check_added(const char *text, size_t beside, const char *pattern,
                        const char *expected) {
    const Item *item = item_of(text, beside);
    record_add_field(&draft, &record, item, bytes_of_text("new"),
                     (Value){bytes_of_text(pattern), true}, record_delimiter(&record, item));
    check_draft(expected);
}

TEST(a_new_field_has_the_shape_of_its_neighbour) {
    check_added("{\"a\": 1, \"b\": 2}", 2, "$", "{\"a\": 1, \"new\": \"qzxjv\", \"b\": 2}");
    check_added("a=1&b=2", 0, "$", "new=qzxjv&a=1&b=2");
    check_added("A: x y\r\nB: z", 0, "#", "new: 4711\r\nA: x y\r\nB: z");
    check_added("{a = 'x'; b = 2}", 1, "{@$}", "{new = {zq = 'qzxjv'}; a = 'x'; b = 2}");
    check_added("{\"a\":[{\"zq\":[1]}]}", 3, "true", "{\"a\":[{\"new\":true}]}");
}

static void check_resized(const char *text, size_t size, const char *expected) {
    record_resize(&draft, &record, item_of(text, 0), size);
    check_draft(expected);
}

TEST(lists_and_strings_are_resized) {
    check_resized("a=[1, [2,3]];", 3, "a=[1, [2,3], [2,3]];");
    check_resized("a=[1, [2,3]];", 1, "a=[1];");
    check_resized("a=[1]", 0, "a=[]");
    check_resized("a='xy';", 4, "a='xyyy';");
    check_resized("a=xyz;", 1, "a=x;");
}

static void check_item(const Item *item) {
    Span content = item_content(item);
    assert_true(item->begin <= item->value.begin && content.begin <= content.end);
    assert_true(item->value.end <= record.text.size);
    if (item->parent == NO_ITEM) return;
    const Item *parent = &record.items[item->parent];
    assert_true(parent < item && parent->value.begin < item->begin);
    assert_true(parent->kind != VALUE_GROUP || item->value.end < parent->value.end);
}

TEST(any_bytes_are_read_and_edited_within_bounds) {
    static const char alphabet[] = "a:,{}\"[]= '\\\n;1\xff";
    Rng rng = rng_from_seed(1);
    for (int round = 0; round < 20000; round++) {
        size_t size = rng_log_below(&rng, 600), letters = 1 + rng_below(&rng, sizeof alphabet);
        uint8_t *text = malloc(size + !size), *copy = malloc(size + !size);
        for (size_t i = 0; i < size; i++) text[i] = alphabet[rng_below(&rng, letters)];
        record_read(&record, (Bytes){text, size});
        for (const Item *item = record.items; item < record.items + record.count; item++) {
            check_item(item);
            Input full = {copy, 0, size};
            input_assign(&full, record.text);
            Value value = {bytes_of_text("[{@$}]"), true};
            uint64_t edit = rng_below(&rng, 3);
            if (edit == 0 && item->has_key)
                record_add_field(&full, &record, item, value.text, value,
                                 record_delimiter(&record, item));
            if (edit == 1) record_set_value(&full, &record, item, value);
            if (edit == 2 && item_size(item))
                record_resize(&full, &record, item, rng_below(&rng, 9));
            assert_true(full.size <= size);
        }
        free(text);
        free(copy);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_field_has_the_shape_of_its_neighbour),
        cmocka_unit_test(lists_and_strings_are_resized),
        cmocka_unit_test(any_bytes_are_read_and_edited_within_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
