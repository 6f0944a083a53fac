/* What differs from Duktape's own configuration. duk_config.h includes this. */
#pragma once

/* It is always 2020-01-01 in UTC, and no date goes through the machine's zone or locale. */
#define DUK_USE_DATE_GET_NOW(ctx) 1577836800000.0
#define DUK_USE_GET_MONOTONIC_TIME(ctx) 0.0
#define DUK_USE_DATE_GET_LOCAL_TZOFFSET(time) 0
#undef DUK_USE_DATE_PRS_STRPTIME
#undef DUK_USE_DATE_FMT_STRFTIME

#undef DUK_USE_BYTECODE_DUMP_SUPPORT

#ifndef FIXED_GUEST
#define DUK_USE_ASSERTIONS

/* Assertions and a sanitizer make frames so large that the usual 1000 could overflow the stack. */
#undef DUK_USE_NATIVE_CALL_RECLIMIT
#define DUK_USE_NATIVE_CALL_RECLIMIT 200
#endif
