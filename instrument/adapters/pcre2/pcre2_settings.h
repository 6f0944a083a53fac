/* How PCRE2 is compiled. */
#pragma once

#define HAVE_CONFIG_H 1
#define HAVE_MEMMOVE 1
#define PCRE2_CODE_UNIT_WIDTH 8
#define SUPPORT_PCRE2_8 1
#define SUPPORT_UNICODE 1

/* PCRE2 has assertions since 10.45. */
#ifndef FIXED_GUEST
#define PCRE2_DEBUG 1
#define HAVE_ASSERT_H 1
#endif
