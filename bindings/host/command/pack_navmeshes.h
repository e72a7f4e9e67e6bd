// Navigation meshes for a pack, so that players need not wait for them to be baked.
#pragma once

#include "core/bytes.h"
#include "host/options.h"
#include "host/play/game_files.h"

// Starts the game silently, as far as the end of sinew.load, and adds the meshes that it has asked for. If it
// does not start, that is only a warning: a packed game bakes what it lacks.
void pack_add_navmeshes(sn_writer *archive, const game_files *files, const options *given);
