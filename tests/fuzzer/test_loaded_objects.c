/* This program is linked with megabytes between its segments. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "instrument/loaded_objects.h"

static void code_belongs_to_its_object(void **state) {
    (void)state;
    LoadedObject object;
    assert_true(loaded_object_at((uintptr_t)code_belongs_to_its_object, &object));
    assert_string_equal(object.name, "");
    assert_ptr_equal(object.dynamic_section, _DYNAMIC);
}

static void a_gap_between_segments_does_not(void **state) {
    (void)state;
    LoadedObject object;
    assert_true(loaded_object_at((uintptr_t)a_gap_between_segments_does_not, &object));
    uintptr_t gap = object.begin + (15 << 20);
    assert_true(gap < object.end);
    assert_false(loaded_object_at(gap, &object));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(code_belongs_to_its_object),
        cmocka_unit_test(a_gap_between_segments_does_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
