#include "fuzzer/campaign/storage/journal.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "fuzzer/base/json.h"

enum { LONGEST_LINE = 64 };

bool journal_open(Journal *journal, const char *path, Error *error) {
    journal->path = path_format("%s", path);
    journal->pending = open_memstream(&journal->lines, &journal->size);
    if (!journal->pending) abort();
    if (path_exists(path)) return file_end_line(path, error);
    return file_append(path, bytes_of_text(path_format("format %d\n", CAMPAIGN_FORMAT).text),
                       error);
}

void journal_note(Journal *journal, JournalMark mark, const char *name) {
    fprintf(journal->pending, "%c%.*s\n", mark, LONGEST_LINE - 2, name);
}

bool journal_flush(Journal *journal, Error *error) {
    fflush(journal->pending);
    Bytes lines = {(const uint8_t *)journal->lines, journal->size};
    rewind(journal->pending);
    return !lines.size || file_append(journal->path.text, lines, error);
}

static void take_line(char *line, size_t length, JournalReader *reader, void *context) {
    line[length] = '\0';
    if (length > 1 && length < LONGEST_LINE && strchr("+-!", *line) &&
        strspn(line + 1, "abcdefghijklmnopqrstuvwxyz0123456789-") == length - 1)
        reader(context, (JournalMark)*line, line + 1);
}

/* Returns how many bytes need not be read again. Zero bytes may be a part that NFS has not yet
 * delivered, or lasting damage. So the lines after them are passed on now, and again next time. */
static size_t take_lines(char *text, size_t size, JournalReader *reader, void *context) {
    const char *last = memrchr(text, '\n', strnlen(text, size));
    for (char *line = text, *end; (end = memchr(line, '\n', text + size - line)); line = end + 1) {
        char *zero = memrchr(line, '\0', end - line);
        if (zero) line = zero + 1;
        take_line(line, end - line, reader, context);
    }
    return last ? last + 1 - text : 0;
}

/* It is opened anew each time, since that is when NFS looks at the server again. */
void journal_read(const char *path, off_t *offset, JournalReader *reader, void *context) {
    char text[1 << 15];
    int file = file_open(path, O_RDONLY);
    off_t end = file < 0 ? 0 : MAX(lseek(file, 0, SEEK_END), 0);
    if (!reader) *offset = end;
    if (*offset > end) *offset = 0; /* it was deleted, or cut */
    for (ssize_t size; *offset < end && (size = pread(file, text, sizeof text, *offset)) > 0;) {
        size_t taken = take_lines(text, size, reader, context);
        /* Damage that fills the buffer will not mend itself. */
        *offset += taken || size < (ssize_t)sizeof text ? (off_t)taken : size - LONGEST_LINE;
        if (size < (ssize_t)sizeof text) break;
    }
    if (file >= 0) close(file);
}
