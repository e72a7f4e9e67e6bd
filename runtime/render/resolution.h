// At low quality the scene is drawn small and enlarged; text is not. This picks the largest size at which the
// machine still draws about thirty frames a second.
#pragma once

// All zero starts at the smallest.
typedef struct sn_resolution {
    int level;
    int streak; // frames in a row with time to spare, or minus those that were late
} sn_resolution;

int sn_resolution_rows(const sn_resolution *resolution);

// Call it with the time that each frame took to draw.
void sn_resolution_adapt(sn_resolution *resolution, double seconds);
