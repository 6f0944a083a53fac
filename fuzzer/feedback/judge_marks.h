/* Turns the annotations of a run into features. */
#pragma once

#include "fuzzer/feedback/ledger.h"

/* Both empty the touched list. */
void marks_judge(Ledger *ledger);
void marks_discard(void);

/* Makes every mark be judged again when it is next hit. */
void marks_forget_judgements(void);
