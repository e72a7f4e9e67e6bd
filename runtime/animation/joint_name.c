#include "animation/joint_name.h"

#include <string.h>

static const char TAGS[] = "def org b j c m jnt joint bone bn bip bind skin mixamorig";
static const char HELPERS[] =
    "ik fk pole target control ctrl ctl twist roll mch helper handslot slot socket share";
static const char TIPS[] = "end nub tip site";

static bool is_upper(char c)
{
    return c >= 'A' && c <= 'Z';
}

static bool is_lower(char c)
{
    return c >= 'a' && c <= 'z';
}

static bool matches(const char *text, const char *words, bool whole)
{
    size_t length = strlen(text);
    while (*words) {
        size_t size = strcspn(words, " ");
        if ((whole ? size == length : size <= length) && memcmp(text + length - size, words, size) == 0)
            return true;
        words += size + (words[size] == ' ');
    }
    return false;
}

// Words end at anything but a letter, and where the case changes: "LHipJoint" is l, hip, joint.
static const char *next_word(const char *text, char *word, size_t capacity)
{
    while (*text && !is_upper(*text) && !is_lower(*text))
        text++;
    size_t length = 0;
    for (; is_upper(*text) || is_lower(*text); text++) {
        if (length > 0 && is_upper(*text) && (is_lower(text[-1]) || is_lower(text[1])))
            break;
        if (length + 1 < capacity)
            word[length++] = (char)(is_upper(*text) ? *text - 'A' + 'a' : *text);
    }
    word[length] = '\0';
    return text;
}

// Returns what is left of the word.
static const char *take_side(const char *word, sn_joint_name *name)
{
    static const char *const sides[] = {"left", "right"};
    for (int side = 0; side < 2; side++) {
        size_t length = word[0] == sides[side][0] && word[1] == '\0' ? 1 : strlen(sides[side]);
        if (strncmp(word, sides[side], length) == 0) {
            name->side = side;
            return word + length;
        }
    }
    return word;
}

sn_joint_name sn_joint_name_parse(const char *text)
{
    for (const char *at = text; *at; at++)
        if (*at == ':' || *at == '|')
            text = at + 1;
    sn_joint_name name = {.side = -1};
    while (*text) {
        char word[sizeof name.key];
        text = next_word(text, word, sizeof word);
        const char *rest = take_side(word, &name);
        size_t used = strlen(name.key), length = strlen(rest);
        name.is_helper |= matches(rest, HELPERS, true);
        name.is_tip |= matches(rest, TIPS, true);
        if (!matches(rest, TAGS, true) && used + length < sizeof name.key)
            memcpy(name.key + used, rest, length + 1);
    }
    return name;
}

bool sn_joint_name_is(const sn_joint_name *name, const char *words)
{
    return matches(name->key, words, false);
}
