// BVH files. Every line stays where it is, since Assimp's errors give its number.
#include "import/convert/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// The count of frames is written last, into a gap that any count fits.
#define FRAME_COUNT_GAP "0000000000"

typedef struct bvh_counts {
    long long channels, claimed_frames, values;
    char *frame_count; // its gap in the output
    bool in_motion;
} bvh_counts;

static const char *as_keyword(const char *word)
{
    static const char *const keywords[] = {
        "HIERARCHY", "ROOT",      "JOINT",     "End",       "Site",      "OFFSET",
        "CHANNELS",  "Xposition", "Yposition", "Zposition", "Xrotation", "Yrotation",
        "Zrotation", "MOTION",    "Frames:",   "Frame",     "Time:"};
    for (size_t i = 0; i < sizeof keywords / sizeof *keywords; i++) {
        size_t length = strcspn(keywords[i], ":");
        if (strncasecmp(word, keywords[i], length) == 0 && word[length] == '\0')
            return keywords[i];
    }
    return word;
}

// A name of several words, such as "Bip01 L Thigh", gets underscores, as it does in Blender. Returns what
// follows its brace, or NULL.
static char *put_joint_name(sn_rewriter *self, char *rest)
{
    char *name = sn_cut_at(&rest, "{");
    sn_rewriter_put(self, " ");
    for (const char *word, *joiner = ""; (word = sn_next_word(&name, " ")); joiner = "_") {
        sn_rewriter_put(self, joiner);
        sn_rewriter_put(self, word);
    }
    sn_rewriter_put(self, rest ? " {" : "");
    return rest;
}

static void put_header_line(sn_rewriter *self, char *line, bvh_counts *counts)
{
    const char *previous = "";
    for (const char *word; (word = sn_next_word(&line, " :")); previous = word) {
        word = as_keyword(word);
        if (strcmp(previous, "Frames:") == 0 && !counts->frame_count) {
            counts->claimed_frames = strtoll(word, NULL, 10);
            sn_rewriter_put_word(self, FRAME_COUNT_GAP);
            counts->frame_count = self->end - strlen(FRAME_COUNT_GAP);
            continue;
        }
        sn_rewriter_put_word(self, word);
        if (strcmp(previous, "CHANNELS") == 0)
            counts->channels += (uint8_t)strtoll(word, NULL, 10);
        else if (strcmp(previous, "Time:") == 0)
            counts->in_motion = counts->frame_count != NULL;
        else if (line && (strcmp(word, "ROOT") == 0 || strcmp(word, "JOINT") == 0))
            line = put_joint_name(self, line);
    }
}

static bool put_motion_line(sn_rewriter *self, char *line, bvh_counts *counts, sn_error *error)
{
    sn_rewriter_put(self, line);
    for (const char *word; (word = sn_next_word(&line, " ")); counts->values++)
        if (!sn_starts_as_number(word))
            return sn_fail(error, "line %d: \"%.40s\" is not a number", self->line_number, word);
    return true;
}

// Assimp trusts the count of frames, and reads their values without regard to lines.
static bool settle_frames(sn_importer *importer, const bvh_counts *counts, sn_error *error)
{
    if (!counts->in_motion || counts->channels == 0 || counts->values == 0)
        return sn_fail(error, "it is not a whole BVH file: it has no channels or no frames of motion");
    if (counts->values % counts->channels != 0)
        return sn_fail(error,
                       "it is cut short or damaged: its %lld values are not whole frames of %lld channels",
                       counts->values, counts->channels);
    long long frames = counts->values / counts->channels;
    if (frames != counts->claimed_frames)
        SN_IMPORTER_WARN(importer, "it claims %lld frames, but has %lld", counts->claimed_frames, frames);
    char digits[sizeof FRAME_COUNT_GAP];
    snprintf(digits, sizeof digits, "%*lld", (int)sizeof digits - 1, frames);
    memcpy(counts->frame_count, digits, sizeof digits - 1);
    return true;
}

bool sn_respell_bvh(sn_importer *importer, sn_span *text, sn_error *error)
{
    sn_rewriter self;
    if (!sn_rewriter_begin(&self, importer, *text, error))
        return false;
    bvh_counts counts = {0};
    for (char *line; (line = sn_rewriter_next_line(&self)); sn_rewriter_put(&self, "\n")) {
        if (!counts.in_motion)
            put_header_line(&self, line, &counts);
        else if (!put_motion_line(&self, line, &counts, error))
            return false;
    }
    *text = sn_rewriter_result(&self);
    return settle_frames(importer, &counts, error);
}
