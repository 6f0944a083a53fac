#include "python/adapter/operands.h"

#include <datetime.h>
#include <lpcfuzz.h>
#include <sys/param.h>

#include "python/adapter/frames.h"

enum { MOST_ITEMS = 32, MOST_LEVELS = 2, MOST_CHARACTERS = 8, SAMPLED_ITEMS = 3 };
enum { VAST_REPEAT = 1 << 22, VAST_RANGE = 1 << 16, VAST_POWER = 1 << 14 };

typedef struct {
    const char *data; /* NULL if the value is no text */
    Py_ssize_t size;
} Text;

/* A str is in UTF-8, as it is in the input. */
static Text text_of(PyObject *value) {
    if (PyBytes_Check(value)) return (Text){PyBytes_AS_STRING(value), PyBytes_GET_SIZE(value)};
    if (!PyUnicode_Check(value) && PyByteArray_Check(value))
        return (Text){PyByteArray_AS_STRING(value), PyByteArray_GET_SIZE(value)};
    Text text = {0};
    if (PyUnicode_Check(value) && !(text.data = PyUnicode_AsUTF8AndSize(value, &text.size)))
        PyErr_Clear();
    return text;
}

/* One that does not fit becomes the nearest that does. */
static int64_t integer_of(PyObject *value) {
    int overflow;
    int64_t integer = PyLong_AsLongLongAndOverflow(value, &overflow);
    return !overflow ? integer : overflow > 0 ? INT64_MAX : INT64_MIN;
}

static bool is_number(PyObject *value) {
    return PyLong_Check(value) || PyFloat_Check(value);
}

static uint64_t float_bits(PyObject *number) {
    double value = PyFloat_Check(number) ? PyFloat_AS_DOUBLE(number) : (double)integer_of(number);
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static bool is_sequence(PyObject *value) {
    return PyTuple_Check(value) || PyList_Check(value);
}

static void compare_texts(Text a, Text b) {
    if (a.data && b.data) LPC_CMP_BYTES(a.data, a.size, b.data, b.size);
}

static void compare_dates(PyObject *a, PyObject *b) {
    LPC_CMP(PyDateTime_GET_YEAR(a), PyDateTime_GET_YEAR(b));
    LPC_CMP(PyDateTime_GET_MONTH(a), PyDateTime_GET_MONTH(b));
    LPC_CMP(PyDateTime_GET_DAY(a), PyDateTime_GET_DAY(b));
}

static void compare_scalars(PyObject *a, PyObject *b) {
    /* This is the usual case, and the tests below are slow for it. */
    if (PyUnicode_Check(a)) return compare_texts(text_of(a), text_of(b));
    if (PyLong_Check(a) && PyLong_Check(b))
        LPC_CMP(integer_of(a), integer_of(b));
    else if (is_number(a) && is_number(b))
        LPC_CMP(float_bits(a), float_bits(b));
    else if (PyDate_Check(a) && PyDate_Check(b))
        compare_dates(a, b);
    else
        compare_texts(text_of(a), text_of(b));
}

static void compare_within(PyObject *a, PyObject *b, int levels) {
    if (!is_sequence(a) || !is_sequence(b) || !levels) return compare_scalars(a, b);
    LPC_CMP(Py_SIZE(a), Py_SIZE(b));
    for (Py_ssize_t i = 0; i < MIN(MIN(Py_SIZE(a), Py_SIZE(b)), MOST_ITEMS); i++)
        compare_within(PySequence_Fast_GET_ITEM(a, i), PySequence_Fast_GET_ITEM(b, i), levels - 1);
}

static void compare(PyObject *a, PyObject *b) {
    compare_within(a, b, MOST_LEVELS);
}

/* Either side may be the input's: `"@" in address`, or `letter in "aeiou"`. */
static void search_text(Text text, Text part) {
    if (!part.data) return;
    if (memmem(text.data, text.size, part.data, part.size)) return compare_texts(part, part);
    compare_texts(text, part);
    for (Py_ssize_t i = 0; part.size == 1 && text.size > 1 && i < MIN(text.size, MOST_CHARACTERS);
         i++)
        compare_texts(part, (Text){text.data + i, 1});
}

/* A large set that is asked for one character is a class of them, and any member will do. */
static void search_set(PyObject *set, PyObject *wanted) {
    bool is_class = PySet_GET_SIZE(set) > MOST_ITEMS && PyUnicode_Check(wanted) &&
                    PyUnicode_GET_LENGTH(wanted) == 1;
    int most = is_class ? SAMPLED_ITEMS : MOST_ITEMS;
    PyObject *iterator = PyObject_GetIter(set), *item;
    for (int count = 0; iterator && count < most && (item = PyIter_Next(iterator)); count++) {
        compare(wanted, item);
        Py_DECREF(item);
    }
    Py_XDECREF(iterator);
    PyErr_Clear();
}

/* An empty container has no item to compare, so the solver is first asked for one. */
static void ask_for_an_item(PyObject *container) {
    Py_ssize_t size = PyDict_Check(container)          ? PyDict_GET_SIZE(container)
                      : PyAnySet_CheckExact(container) ? PySet_GET_SIZE(container)
                      : is_sequence(container)         ? Py_SIZE(container)
                                                       : PY_SSIZE_T_MAX;
    if (size <= 1) LPC_CMP(size, 1);
}

static void search(PyObject *container, PyObject *wanted) {
    ask_for_an_item(container);
    Text text = text_of(container);
    if (text.data) search_text(text, text_of(wanted));
    if (PyAnySet_CheckExact(container)) search_set(container, wanted);
    for (Py_ssize_t i = 0; is_sequence(container) && i < MIN(Py_SIZE(container), MOST_ITEMS); i++)
        compare(wanted, PySequence_Fast_GET_ITEM(container, i));
    PyObject *key;
    for (Py_ssize_t at = 0, count = 0; PyDict_Check(container) && count++ < MOST_ITEMS &&
                                       PyDict_Next(container, &at, &key, NULL);)
        compare(wanted, key);
}

static void look_up(PyObject *container, PyObject *key) {
    if (PyDict_Check(container)) search(container, key);
    if (is_sequence(container) && PyLong_Check(key)) LPC_CMP(integer_of(key), Py_SIZE(container));
}

/* `start` counts characters, and is taken for bytes: exact for ASCII, and near enough otherwise. */
static void match_affix(Text text, PyObject *affixes, int64_t start, bool at_end) {
    bool is_many = PyTuple_Check(affixes);
    if (!text.data || start < 0 || start > text.size) return;
    for (Py_ssize_t i = 0; i < (is_many ? MIN(Py_SIZE(affixes), MOST_ITEMS) : 1); i++) {
        Text affix = text_of(is_many ? PyTuple_GET_ITEM(affixes, i) : affixes);
        Py_ssize_t size = MIN(affix.size, text.size - start);
        compare_texts((Text){text.data + (at_end ? text.size - size : start), size}, affix);
    }
}

static int64_t start_at(unsigned slot) {
    PyObject *start = frame_operand(slot);
    return start && PyLong_Check(start) ? integer_of(start) : 0;
}

void operands_report(SiteKind kind, unsigned slot) {
    PyObject *a = frame_operand(slot), *b = frame_operand(slot + 1);
    if (!a || !b) return;
    switch (kind) {
    case SITE_COMPARE:
        /* In `token == ""` the engine would take each new token for a word that the code seeks. */
        if (!PyUnicode_Check(b) || PyUnicode_GET_LENGTH(b)) compare(a, b);
        return;
    case SITE_MEMBER: return search(b, a);
    case SITE_SEARCH: return search(a, b);
    case SITE_INDEX: return look_up(a, b);
    case SITE_PREFIX: return match_affix(text_of(a), b, 0, false);
    case SITE_PREFIX_AT: return match_affix(text_of(a), b, start_at(slot + 2), false);
    case SITE_SUFFIX: return match_affix(text_of(a), b, 0, true);
    case SITE_DIVIDE:
        if (is_number(a) && PyLong_Check(b)) LPC_CMP(integer_of(b), 0);
        return;
    default: return;
    }
}

static bool exceeds(PyObject *value, int64_t limit) {
    return value && PyLong_Check(value) && integer_of(value) > limit;
}

/* Its length may not even fit in a size. */
static bool is_vast_range(PyObject *value) {
    if (!value || !PyRange_Check(value)) return false;
    Py_ssize_t size = PyObject_Size(value);
    if (size < 0) PyErr_Clear();
    return size < 0 || size > VAST_RANGE;
}

bool operands_are_vast(SiteKind kind, unsigned slot) {
    PyObject *a = frame_operand(slot), *b = frame_operand(slot + 1);
    if (kind == SITE_SIZE) return exceeds(b, VAST_REPEAT) || is_vast_range(b);
    if (kind == SITE_POWER) return a && PyLong_Check(a) && exceeds(b, VAST_POWER);
    return (exceeds(a, VAST_REPEAT) && b && PySequence_Check(b)) ||
           (exceeds(b, VAST_REPEAT) && a && PySequence_Check(a));
}

bool operands_prepare(void) {
    PyDateTime_IMPORT;
    return PyDateTimeAPI;
}
