/* The commands that lpcfuzz carries out itself. Each returns the exit status. */
#pragma once

#include "fuzzer/base/files.h"
#include "fuzzer/campaign/launch/options.h"

int command_cluster(Settings *settings);
int command_compare(Settings *settings);
int command_demo(Settings *settings);
int command_report(Settings *settings);
int command_status(Settings *settings);

/* The two campaigns of a comparison. Each is in a folder named after its feedback. */
enum { SIDES = 2 };
static const struct {
    const char *feedback, *title;
} sides[SIDES] = {{"edges", "edges only"}, {"all", "logical PC"}};

/* lpcfuzz-out/NAME, after the target's file. */
Path default_campaign_folder(const Settings *settings);

/* Takes the first operand as the target, and sets --out to that folder if the user has not set it.
 */
bool take_target_and_folder(Settings *settings, Error *error);

/* A file of this installation, by its path from lpcfuzz's own folder; NULL if it is missing. */
const char *installed_path(const char *relative);

/* Whether the operand is FILE.py or FILE.py:NAME. */
bool python_is_named_by(const char *operand);

/* Takes the first operand as Python code, and puts the program that runs it in its place. */
bool python_take_target(Settings *settings, Error *error);
