#ifndef THRONG_SCENARIO_INI_FILE_H
#define THRONG_SCENARIO_INI_FILE_H

#include "scenario/settings.h"
#include "scenario/text.h"

// Applies each line of a scenario file. Its paths are relative to the text's own.
bool thr_ini_apply(Text *text, Settings *settings, ThrongError *error);

#endif
