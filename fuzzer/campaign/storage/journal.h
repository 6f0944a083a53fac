/* A journal is how one writer (see writer.h) tells the others of new inputs and findings, so that
 * they need not list the corpus.
 *
 * Each appends to its own writers/NAME/journal, and reads the others' from where it last stopped. A
 * line is a mark and a name, and is written after the file that it names. */
#pragma once

#include <stdio.h>
#include <sys/types.h>

#include "fuzzer/base/files.h"

typedef enum { JOURNAL_ADDED = '+', JOURNAL_REMOVED = '-', JOURNAL_FINDING = '!' } JournalMark;

typedef struct {
    Path path;
    FILE *pending; /* gathers `lines` in memory until the next flush */
    char *lines;
    size_t size;
} Journal;

bool journal_open(Journal *journal, const char *path, Error *error);
void journal_note(Journal *journal, JournalMark mark, const char *name);
bool journal_flush(Journal *journal, Error *error);

/* The name is safe to use in a path. */
typedef void JournalReader(void *context, JournalMark mark, const char *name);

/* Gives the whole lines after `offset`, and moves that past them. With no reader, skips to the end.
 * If the journal is damaged or begun anew, a line may be given twice. */
void journal_read(const char *path, off_t *offset, JournalReader *reader, void *context);
