#include "core/hint.h"

#include <stdio.h>
#include <string.h>

#include <sinew/core/math.h>

enum { LONGEST = 64, EDIT_COST = 4 };

static int lowercase_prefix(const char *name, char out[LONGEST + 1])
{
    int length = 0;
    for (; length < LONGEST && name[length]; length++)
        out[length] =
            (char)(name[length] >= 'A' && name[length] <= 'Z' ? name[length] + ('a' - 'A') : name[length]);
    out[length] = '\0';
    return length;
}

// Insertions, deletions, replacements and swaps of neighbours.
static int count_edits(const char *a, int a_length, const char *b, int b_length)
{
    int edits[LONGEST + 1][LONGEST + 1];
    for (int i = 0; i <= a_length; i++) {
        for (int j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                edits[i][j] = i + j;
                continue;
            }
            int best = sn_mini(edits[i - 1][j], edits[i][j - 1]) + 1;
            best = sn_mini(best, edits[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = sn_mini(best, edits[i - 2][j - 2] + 1);
            edits[i][j] = best;
        }
    }
    return edits[a_length][b_length];
}

// An initial and the last word, as "lshift" is for "left_shift".
static bool is_short_for(const char *shortened, const char *name)
{
    const char *last_word = strrchr(name, '_');
    return last_word && shortened[0] == name[0] && strcmp(shortened + 1, last_word + 1) == 0;
}

static int name_distance(const char *wrong, const char *valid)
{
    char a[LONGEST + 1], b[LONGEST + 1];
    int a_length = lowercase_prefix(wrong, a), b_length = lowercase_prefix(valid, b);
    if (is_short_for(a, b))
        return EDIT_COST;
    int edits = count_edits(a, a_length, b, b_length);
    // "walk" is nearer to "Armature|Walk" than to "jump", however many letters the prefix has.
    bool is_part = sn_mini(a_length, b_length) >= 3 && (strstr(a, b) || strstr(b, a));
    return is_part ? sn_mini(edits * EDIT_COST, EDIT_COST + 1 + edits / 4) : edits * EDIT_COST;
}

sn_hint sn_hint_for(const char *wrong)
{
    return (sn_hint){.wrong = wrong};
}

void sn_hint_offer(sn_hint *hint, const char *valid)
{
    int distance = name_distance(hint->wrong, valid);
    if (!hint->nearest || distance < hint->distance ||
        (distance == hint->distance && strcmp(valid, hint->nearest) < 0)) {
        hint->nearest = valid;
        hint->distance = distance;
    }
}

const char *sn_hint_text(sn_hint *hint)
{
    hint->text[0] = '\0';
    if (hint->nearest)
        snprintf(hint->text, sizeof hint->text, " (did you mean \"%.100s\"?)", hint->nearest);
    return hint->text;
}
