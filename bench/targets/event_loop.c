/* A file server's event loop. A message is a type, a length and that many bytes.
 * The bug: a rollback forgets to cancel an upload that was suspended across a key change, so
 * resuming it writes to a file that is gone. */
#include <lpcfuzz.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum type { HELLO = 1, LOGIN, BEGIN, OPEN, WRITE, SUSPEND, RESUME, REKEY, ACK, COMMIT, ROLLBACK };
enum phase { CONNECTED, GREETED, READY, IN_TRANSACTION, UPLOADING, REKEYING };
enum { VERSION = 3, CHUNKS_PER_CHECKPOINT = 6 };

struct connection {
    enum phase phase;
    uint8_t handle, chunks;
    bool has_file, is_suspended, has_new_key;
};

struct message {
    uint8_t type, size;
    const uint8_t *body;
};

static bool body_is(const struct message *message, const void *bytes, size_t size) {
    return message->size == size && memcmp(message->body, bytes, size) == 0;
}

static bool advance(struct connection *connection, enum phase from, enum phase to) {
    if (connection->phase != from) return false;
    connection->phase = to;
    return true;
}

static bool on_open(struct connection *connection, const struct message *message) {
    if (message->size != 1 || connection->is_suspended) return false;
    connection->handle = message->body[0];
    connection->chunks = 0;
    connection->has_file = true;
    return advance(connection, IN_TRANSACTION, UPLOADING);
}

/* The body is the handle, the chunk's number and its bytes. */
static bool on_write(struct connection *connection, const struct message *message) {
    if (connection->phase != UPLOADING || message->size < 2) return false;
    if (message->body[0] != connection->handle || message->body[1] != connection->chunks)
        return false;
    if (!connection->has_file) abort();
    if (connection->chunks < CHUNKS_PER_CHECKPOINT) connection->chunks++;
    return true;
}

static bool on_suspend(struct connection *connection) {
    if (connection->chunks < CHUNKS_PER_CHECKPOINT) return false;
    connection->is_suspended = true;
    connection->has_new_key = false;
    return advance(connection, UPLOADING, IN_TRANSACTION);
}

static bool on_resume(struct connection *connection, const struct message *message) {
    if (!connection->is_suspended || !body_is(message, &connection->handle, 1)) return false;
    connection->is_suspended = false;
    return advance(connection, IN_TRANSACTION, UPLOADING);
}

static bool on_end(struct connection *connection, const struct message *message) {
    connection->has_file = false;
    if (message->type == COMMIT || !connection->has_new_key) connection->is_suspended = false;
    return advance(connection, IN_TRANSACTION, READY);
}

/* False drops the connection. */
static bool dispatch(struct connection *connection, const struct message *message) {
    switch (message->type) {
    case HELLO:
        return body_is(message, &(uint8_t){VERSION}, 1) && advance(connection, CONNECTED, GREETED);
    case LOGIN: return body_is(message, "anonymous", 9) && advance(connection, GREETED, READY);
    case BEGIN: return advance(connection, READY, IN_TRANSACTION);
    case OPEN: return on_open(connection, message);
    case WRITE: return on_write(connection, message);
    case SUSPEND: return on_suspend(connection);
    case RESUME: return on_resume(connection, message);
    case REKEY: return message->size == 16 && advance(connection, IN_TRANSACTION, REKEYING);
    case ACK: connection->has_new_key = true; return advance(connection, REKEYING, IN_TRANSACTION);
    case COMMIT:
    case ROLLBACK: return on_end(connection, message);
    default: return false;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct connection connection = {CONNECTED};
    for (size_t at = 0; at + 2 <= size;) {
        struct message message = {data[at], data[at + 1], data + at + 2};
        at += 2 + message.size;
        if (at > size || !dispatch(&connection, &message)) break;
        LPC_SET(connection.phase | connection.has_file << 3 | connection.is_suspended << 4 |
                connection.has_new_key << 5 | connection.chunks << 6);
    }
    return 0;
}
