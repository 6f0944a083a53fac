/* Finds the plugin that makes comparison tracing cheap; see instrument/gates.h. */
#pragma once

/* NULL if `folder` has none for this compiler. The target then works all the same, but slower. */
const char *gates_plugin_option(const char *compiler, const char *folder);
