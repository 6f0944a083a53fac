/* Builds the record that a fixed guest expects: adds the fields that it looks for, tries each type
 * of value in them, and writes what it compares those values with.
 *
 * It often takes two or three such edits to show a new feature: `"size":{"zq":4711}` has to become
 * `"size":{"w":4711}` and then `"size":{"w":80}`. So the stage does not wait for the corpus. A
 * draft that gives a new clue is kept here, and those with the most good fields are worked on
 * first. */
#include "fuzzer/engine/mutate/encoding.h"
#include "fuzzer/engine/solve/clues.h"
#include "fuzzer/engine/solve/record_edits.h"
#include "fuzzer/engine/stages/stage.h"

/* To start from when there is no seed. Every later field copies the shape of one that is there. */
static const char *const first_records[] = {
    "{\"" STAND_IN_KEY "\":1}", "[{\"" STAND_IN_KEY "\":1}]", "{" STAND_IN_KEY "=1}",
    STAND_IN_KEY "=1",          STAND_IN_KEY ": 1\n",
};

/* For a field that has no neighbour to show how fields are parted. */
static const char *const common_delimiters[] = {",", "\n", ";", "&", " "};

typedef struct {
    Record record;
    Clues clues;
} Study;

/* A draft that is still to be worked on. */
typedef struct {
    Input text;
    size_t merit; /* 0 if this place is free */
} Waiting;

typedef struct {
    StageContext *context;
    bool has_started;
    unsigned runs_left; /* in this turn */
    Table seen;         /* the clues that some record has given */
    /* The keys that the guest has looked for. A cell holds the best value: the last that got it
     * further. */
    Table sought;
    Input text; /* that `base` is a study of */
    Study base, last;
    Waiting waiting[MOST_WAITING_RECORDS];
    size_t base_merit;
} Fields;

static bool may_run(const Fields *fields) {
    return fields->runs_left && turn_goes_on(fields->context);
}

static uint64_t guest_places(const StageContext *context) {
    return context->evaluator->feedback->features->coverage.guest_pcs;
}

static Cell *sought_cell(const Fields *fields, const Record *record, const Item *item) {
    if (!item->has_key) return NULL;
    return table_find(&fields->sought, word_hash(record_part(record, item->key)));
}

/* Runs the text and reads its clues. Returns whether the guest got to a new place. */
static bool study(Fields *fields, Study *study, Bytes text) {
    StageContext *context = fields->context;
    Evaluator *evaluator = context->evaluator;
    uint64_t places = guest_places(context);
    fields->runs_left--;
    evaluator->executor->logs_guest_only = true;
    evaluate(evaluator, text, LOG_ONLY);
    evaluator->executor->logs_guest_only = context->policy->guest_comparisons_only;
    record_read(&study->record, text);
    clues_collect(&study->clues, &study->record, &evaluator->executor->map->log);
    return guest_places(context) > places;
}

static bool has_sought_field(const Fields *fields, const Record *record) {
    for (size_t i = 0; i < record->count; i++)
        if (sought_cell(fields, record, &record->items[i])) return true;
    return false;
}

static Bytes best_value(const Cell *cell) {
    return (Bytes){cell->item, cell->value};
}

static bool holds_best_value(const Record *record, const Item *item, const Cell *cell) {
    Bytes value = record_part(record, item->value), best = best_value(cell);
    /* A table or a list is expected to grow. */
    if (item->kind == VALUE_GROUP) return best.size && *best.data == *value.data;
    return best.size && bytes_equal(best, value);
}

/* One for each of the guest's keys that the record has, and more if it has its best value. */
static size_t merit_of(const Fields *fields, const Record *record) {
    size_t merit = 1;
    const Cell *cells[MOST_ITEMS];
    for (size_t i = 0; i < record->count; i++) {
        cells[i] = sought_cell(fields, record, &record->items[i]);
        size_t first = 0;
        while (cells[first] != cells[i]) first++;
        if (cells[i] && first == i)
            merit += holds_best_value(record, &record->items[i], cells[i]) ? GOOD_FIELD_MERIT : 1;
    }
    return merit;
}

/* Returns whether any is new. A clue is new again for each `merit` that a record has risen to, so
 * that fields which the guest checks apart come together. */
static bool note_clues(Fields *fields, const Study *study, size_t merit) {
    Arena *arena = fields->context->evaluator->arena;
    bool is_read = has_sought_field(fields, &study->record), is_new = false;
    for (size_t i = 0; i < study->clues.count; i++) {
        const Clue *clue = &study->clues.items[i];
        if (clue->kind == CLUE_KEY)
            table_put(table_bounded(&fields->sought), arena, word_hash(clue->word));
        /* Until the guest has looked for a key, there is no sign that it reads a record at all. */
        if (clue->kind != CLUE_KEY && !is_read) continue;
        is_new |= table_add(table_bounded(&fields->seen), arena, clue->id);
        if (merit) is_new |= table_add(table_bounded(&fields->seen), arena, mix(clue->id, merit));
    }
    return is_new;
}

/* The one with the most merit if `sign` is 1, and with the least if it is -1. */
static Waiting *extreme_waiting(Fields *fields, int sign) {
    Waiting *extreme = fields->waiting;
    for (Waiting *other = extreme; other < fields->waiting + MOST_WAITING_RECORDS; other++)
        if (sign * ((int)other->merit - (int)extreme->merit) > 0) extreme = other;
    return extreme;
}

/* Takes the values of the fields that the change touches as their best. */
static void remember_values(Fields *fields, const Record *record, Span change, bool overwrites) {
    Arena *arena = fields->context->evaluator->arena;
    for (const Item *item = record->items; item < record->items + record->count; item++) {
        Cell *cell = sought_cell(fields, record, item);
        Bytes value = record_part(record, item->value);
        if (!cell || (cell->item && !overwrites) || !value.size || item->begin >= change.end ||
            item->value.end < change.begin)
            continue;
        if (cell->item) arena_free(arena, cell->item, cell->value);
        cell->item = arena_copy(arena, value.data, value.size);
        cell->value = value.size;
    }
}

/* Runs the draft, and lets it wait if it is worth working on. If it adds a field, `missing` is
 * the clue for that, which is gone if the field is in the right table. */
static void try_draft(Fields *fields, const Clue *missing) {
    if (!may_run(fields)) return;
    Bytes draft = input_bytes(&fields->context->draft);
    Study *last = &fields->last;
    bool goes_further = study(fields, last, draft) && has_sought_field(fields, &last->record);
    if (goes_further)
        remember_values(fields, &last->record, bytes_difference(input_bytes(&fields->text), draft),
                        true);
    size_t merit = merit_of(fields, &last->record);
    bool has_risen =
        merit > fields->base_merit && !(missing && clues_have(&last->clues, missing->id));
    if (!note_clues(fields, last, has_risen ? merit : 0) && !goes_further) return;
    Waiting *place = extreme_waiting(fields, -1);
    input_assign(&place->text, draft);
    place->merit = merit;
}

static Input *new_draft(Fields *fields) {
    return draft_from(fields->context, input_bytes(&fields->text));
}

static void add_field(Fields *fields, const Clue *clue, Bytes delimiter) {
    const Record *record = &fields->base.record;
    const Cell *cell = table_find(&fields->sought, word_hash(clue->word));
    if (cell && cell->item) {
        Value remembered = {.text = best_value(cell)};
        record_add_field(new_draft(fields), record, clue->item, clue->word, remembered, delimiter);
        try_draft(fields, clue);
    }
    size_t count;
    const char *const *patterns = value_patterns(clue->item, &count);
    for (size_t i = 0; i < count; i++) {
        Value value = {bytes_of_text(patterns[i]), .is_pattern = true};
        record_add_field(new_draft(fields), record, clue->item, clue->word, value, delimiter);
        try_draft(fields, clue);
    }
}

static void follow_key(Fields *fields, const Clue *clue) {
    const Record *record = &fields->base.record;
    Bytes delimiter = record_delimiter(record, clue->item);
    bool is_unsure =
        !delimiter.size && clue->item->parent == NO_ITEM && !item_is_stand_in(record, clue->item);
    for (size_t i = 0; i < (is_unsure ? COUNT_OF(common_delimiters) : 1); i++)
        add_field(fields, clue, delimiter.size ? delimiter : bytes_of_text(common_delimiters[i]));
}

static void write_content(Fields *fields, const Item *item, Bytes text) {
    Span content = item_content(item);
    input_replace(new_draft(fields), content.begin, content.end - content.begin, text);
    try_draft(fields, NULL);
}

/* A small size is equal to some number in most runs. It is the one that the guest compared only if
 * the comparison follows when it changes. */
static bool is_true_size(Fields *fields, const Clue *clue) {
    const Study *base = &fields->base, *last = &fields->last;
    record_resize(new_draft(fields), &base->record, clue->item, item_size(clue->item) + 1);
    try_draft(fields, NULL);
    for (const Clue *next = last->clues.items; next < last->clues.items + last->clues.count; next++)
        if (next->kind == CLUE_SIZE && next->number == clue->number &&
            next->item - last->record.items == clue->item - base->record.items)
            return true;
    return false;
}

/* The comparison may be < or >, so the numbers on either side are tried too. */
static void follow_number(Fields *fields, const Clue *clue) {
    static const int offsets[] = {0, 1, -1};
    for (size_t i = 0; i < COUNT_OF(offsets); i++) {
        uint64_t number = (uint64_t)clue->number + offsets[i];
        if (clue->kind == CLUE_NUMBER) {
            Spelling digits = spell_number(number, sizeof number, DECIMAL);
            write_content(fields, clue->item, spelling_bytes(&digits));
        } else if (number <= LONGEST_RESIZED_VALUE) {
            record_resize(new_draft(fields), &fields->base.record, clue->item, number);
            try_draft(fields, NULL);
        }
    }
}

/* A guest may check that a field is there long before it looks at its type. And an empty table
 * gives no clues until something is put in it. */
static void try_other_types(Fields *fields, const Item *item) {
    const Record *record = &fields->base.record;
    bool is_element = !item->has_key && item->parent != NO_ITEM &&
                      sought_cell(fields, record, &record->items[item->parent]);
    bool is_empty = item->kind == VALUE_GROUP && !item->count;
    if (!sought_cell(fields, record, item) && !is_element && !is_empty) return;
    const Cell *cell = sought_cell(fields, record, item);
    if (cell && cell->item && item->kind != VALUE_GROUP) {
        record_set_value(new_draft(fields), record, item, (Value){.text = best_value(cell)});
        try_draft(fields, NULL);
    }
    size_t count;
    const char *const *patterns = value_patterns(item, &count);
    for (size_t i = 0; i < count; i++) {
        Value value = {bytes_of_text(patterns[i]), .is_pattern = true};
        record_set_value(new_draft(fields), record, item, value);
        try_draft(fields, NULL);
    }
}

/* Makes the text the base. Returns false, with no run, if it is no record. */
static bool take_base(Fields *fields, Bytes text) {
    input_assign(&fields->text, text);
    record_read(&fields->base.record, input_bytes(&fields->text));
    if (!record_has_structure(&fields->base.record)) return false;
    study(fields, &fields->base, input_bytes(&fields->text));
    fields->base_merit = merit_of(fields, &fields->base.record);
    return true;
}

static void work_on_base(Fields *fields) {
    const Study *base = &fields->base;
    for (size_t i = 0; i < base->clues.count && may_run(fields); i++) {
        const Clue *clue = &base->clues.items[i];
        if (clue->kind == CLUE_KEY)
            follow_key(fields, clue);
        else if (clue->kind == CLUE_WORD)
            write_content(fields, clue->item, clue->word);
        else if (clue->kind == CLUE_NUMBER || is_true_size(fields, clue))
            follow_number(fields, clue);
    }
    if (base->record.count > MOST_RETYPED_ITEMS) return;
    for (size_t i = 0; i < base->record.count && may_run(fields); i++)
        try_other_types(fields, &base->record.items[i]);
}

/* Most entries differ from the others only in how they are parsed, and are not worth the runs. */
static void work_on_entry(Fields *fields, const Entry *entry) {
    bool goes_further = entry->own[QUEUE_PC];
    if (!take_base(fields, entry->input)) return;
    /* Mutation may come upon a good value first. */
    if (goes_further) remember_values(fields, &fields->base.record, entry->change, false);
    if (note_clues(fields, &fields->base, 0) || goes_further) work_on_base(fields);
}

/* There is no end to these, and they grow slow, so they share the work with mutation by finds. */
static void work_on_waiting(Fields *fields) {
    StageContext *context = fields->context;
    const Evaluator *evaluator = context->evaluator;
    while (fields->runs_left > FIELD_RUNS_PER_TURN / 2 && may_run(fields) &&
           work_is_affordable(&context->shares, WORK_FIELDS)) {
        Waiting *next = extreme_waiting(fields, 1);
        if (!next->merit) return;
        next->merit = 0;
        uint64_t work = evaluator->work, finds = evaluator->favored_finds;
        if (take_base(fields, input_bytes(&next->text))) work_on_base(fields);
        work_charge(&context->shares, WORK_FIELDS, evaluator->work - work,
                    evaluator->favored_finds > finds);
    }
}

static void run(void *state, StageContext *context, Entry *entry) {
    Fields *fields = state;
    if (context->policy->input != INPUT_DATA || !guest_places(context)) return;
    fields->runs_left = FIELD_RUNS_PER_TURN;
    if (!fields->has_started &&
        context->evaluator->executor->recorder->executions >= RUNS_BEFORE_FIRST_RECORDS) {
        fields->has_started = true;
        for (size_t i = 0; i < COUNT_OF(first_records); i++) {
            draft_from(context, bytes_of_text(first_records[i]));
            try_draft(fields, NULL);
        }
    }
    if (!entry->mutants && policy_favors(context->policy, entry->queue) && may_run(fields))
        work_on_entry(fields, entry);
    work_on_waiting(fields);
}

static void *create(StageContext *context) {
    Arena *arena = context->evaluator->arena;
    Fields *fields = ARENA_NEW(arena, Fields, 1);
    fields->context = context;
    fields->text = arena_input(arena, settings_mutant_len(context->settings));
    for (size_t i = 0; i < MOST_WAITING_RECORDS; i++)
        fields->waiting[i].text = arena_input(arena, settings_mutant_len(context->settings));
    return fields;
}

const Stage fields_stage = {run, .create = create};
