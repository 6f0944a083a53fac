/* A finding's folder: findings/ID/{input, report.txt, finding.json, history/}. */
#pragma once

#include "fuzzer/campaign/findings/finding.h"

bool finding_exists(const FindingFolder *folder, const char *id);

/* What these write is on the disk when they return. */

/* Creates the whole folder in one rename. If another writer has already created it, that one stays
 * and `*is_first` is false. */
bool finding_create(const FindingFolder *folder, const Finding *finding, bool *is_first,
                    Error *error);

/* Replaces each file whole. */
bool finding_save(const FindingFolder *folder, const Finding *finding, Error *error);

bool finding_load_record(const FindingFolder *folder, const char *id, FindingRecord *record,
                         Error *error);

/* Stores the record's status, signature and hits, and keeps the evidence as it is. */
bool finding_update(const FindingFolder *folder, const FindingRecord *record, Error *error);
