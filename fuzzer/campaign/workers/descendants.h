/* Makes each process that is forked from this one, at any depth, die with its parent. That reaches
 * those that leave their process group. */
#pragma once

void descendants_die_with_parents(void);
