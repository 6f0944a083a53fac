/* The part of the summary that tells which functions were never entered, and why. */
#pragma once

/* Prints nothing for a campaign whose harness lists no functions. */
void never_entered_print(const char *campaign_folder);
