// What the developer does with tuned values, at the console or in the panel. These report their own errors.
#pragma once

#include "host/play/timeline.h"

// Takes "NAME VALUE", where the value may be "default". With a name alone it prints that value, and with
// nothing, all of them.
void tuner_command(timeline *line, const char *text);

// Writes each tuned value over its default in the source, and applies the files.
void tuner_write(timeline *line);

// Makes the changes that the panel has gathered.
void tuner_obey_panel(timeline *line);
