#include "blame.h"

#include <lpcfuzz.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "hooks.h"
#include "sandbox.h"

enum { MOST_FRAMES = 16, LONGEST_SUMMARY = 200, LONGEST_TRACEBACK = 800 };

static struct {
    const lua_State *thread; /* NULL if nothing has been thrown */
    uint64_t line_id;
    char position[LUA_IDSIZE + 16]; /* of the blamed line, as "file:line:" */
    bool names_position;            /* the message starts with it */
    char traceback[LONGEST_TRACEBACK];
} last;

void blame_forget(void) {
    last.thread = NULL;
    last.line_id = 0;
    last.position[0] = last.traceback[0] = '\0';
}

/* Not strncmp, whose operands the solver would write into inputs. */
LPC_UNTRACED bool starts_with(const char *text, const char *start) {
    while (*start && *start == *text) start++, text++;
    return !*start;
}

/* An error that is caught and raised again, as by coroutine.wrap, stays with its first line. */
LPC_UNTRACED bool is_passed_on(lua_State *thread, const char *message) {
    if (!last.thread) return false;
    if (last.names_position) {
        for (size_t i = 0; message[i] && i < LONGEST_SUMMARY; i++)
            if (starts_with(message + i, last.position)) return true;
        return false;
    }
    lua_Debug frame;
    if (last.thread == thread || !lua_getstack(thread, 0, &frame)) return false;
    /* Only wrap's function is native, has an upvalue, and throws for another thread. */
    lua_getinfo(thread, "Su", &frame);
    return *frame.what == 'C' && frame.nups == 1;
}

LPC_UNTRACED void add_to_traceback(const lua_Debug *frame, const char *position) {
    size_t used = strlen(last.traceback);
    char *end = last.traceback + used;
    size_t room = sizeof last.traceback - used;
    int size = frame->name ? snprintf(end, room, "\n    %s in function '%s'", position, frame->name)
                           : snprintf(end, room, "\n    %s in a function", position);
    if ((size_t)size >= room) *end = '\0';
}

/* The line that the message names, as error(message, 2) does; or else the innermost one. */
LPC_UNTRACED void consider(const lua_Debug *frame, const char *position, const char *message) {
    uint64_t file = frame->currentline > 0 ? sandbox_file_id(frame->source) : 0;
    bool is_named = starts_with(message, position);
    if (!file || last.names_position || (last.line_id && !is_named)) return;
    last.line_id = file + frame->currentline;
    last.names_position = is_named;
    memcpy(last.position, position, sizeof last.position);
}

HOOK void blame_note(lua_State *thread, int status) {
    bool has_text = status == LUA_ERRRUN && lua_type(thread, -1) == LUA_TSTRING;
    const char *message = has_text ? lua_tostring(thread, -1) : "";
    if (is_passed_on(thread, message)) return;
    blame_forget();
    last.thread = thread;
    last.names_position = false;
    lua_Debug frame;
    for (int level = 0; level < MOST_FRAMES && lua_getstack(thread, level, &frame); level++) {
        char position[sizeof last.position] = "[C]:";
        lua_getinfo(thread, "Sln", &frame);
        if (frame.currentline > 0)
            snprintf(position, sizeof position, "%s:%d:", frame.short_src, frame.currentline);
        if (frame.currentline > 0 || frame.name) add_to_traceback(&frame, position);
        consider(&frame, position, message);
    }
}

HOOK void blame_report(const char *message, size_t size) {
    char summary[LONGEST_SUMMARY + 1] = "";
    for (size_t i = 0; i < MIN(size, LONGEST_SUMMARY); i++)
        summary[i] = (char)(message[i] && message[i] != '\n' ? message[i] : ' ');
    bool adds_position = last.line_id && !last.names_position;
    char text[sizeof last.position + sizeof summary + sizeof last.traceback + 32];
    snprintf(text, sizeof text, "%s%s%s\nLua traceback:%s", adds_position ? last.position : "",
             adds_position ? " " : "", summary, last.traceback);
    LPC_FINDING_AT(last.line_id, text);
}
