#include "host/lua/keys.h"

#include <string.h>

#include "host/lua/allocator.h"

// Below this, merging costs more than it saves.
enum { INSERTION_SORT_RUN = 6 };

#define SIGN_BIT (UINT64_C(1) << 63)

static uint64_t order_of_number(double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits & SIGN_BIT ? ~bits : bits | SIGN_BIT;
}

static const char *text_of(raw_payload string)
{
    return ((const raw_string *)string.object)->text;
}

// The first eight bytes, padded with zeros.
static uint64_t order_of_text(const char *text, size_t length)
{
    uint64_t order = 0;
    if (length + 1 >= sizeof order) { // counting its terminator
        memcpy(&order, text, sizeof order);
        return __builtin_bswap64(order);
    }
    for (size_t i = 0; i < length; i++)
        order |= (uint64_t)(unsigned char)text[i] << (56 - 8 * i);
    return order;
}

static uint64_t serial_of(lua_State *L, raw_value object)
{
    if ((object.tag & TAG_COLLECTABLE) && object.tag != TAG_THREAD)
        return allocator_serial_of_block(object.as.object);
    raw_push(L, object);
    uint64_t serial = lua_islightuserdata(L, -1) ? (uintptr_t)lua_touserdata(L, -1) : allocator_serial(L, -1);
    lua_pop(L, 1);
    return serial;
}

sort_key sort_key_of(lua_State *L, raw_value key, uint32_t place)
{
    sort_key made = {.as = key.as, .tag = key.tag, .place = place};
    switch (key.tag & TAG_TYPE_BITS) {
    case LUA_TSTRING:
        made.rank = RANK_STRING;
        made.order = order_of_text(text_of(key.as), raw_string_length(key));
        break;
    case LUA_TNUMBER:
        made.rank = key.tag == TAG_INTEGER && key.as.integer > 0 ? RANK_INDEX : RANK_NUMBER;
        made.order = made.rank == RANK_INDEX
                         ? key.as.bits
                         : order_of_number(key.tag == TAG_INTEGER ? (double)key.as.integer : key.as.number);
        break;
    case LUA_TBOOLEAN:
        made.rank = RANK_BOOLEAN;
        made.order = key.tag == TAG_TRUE;
        break;
    default:
        made.rank = RANK_OBJECT;
        made.order = serial_of(L, key);
    }
    return made;
}

bool tied_key_comes_before(const sort_key *a, const sort_key *b)
{
    if (a->rank == RANK_NUMBER) // integers that one double stands for
        return a->tag == TAG_INTEGER && b->tag == TAG_INTEGER && a->as.integer < b->as.integer;
    if (a->rank != RANK_STRING)
        return false;
    size_t length = raw_string_length(value_of_key(a)), other = raw_string_length(value_of_key(b));
    int sign = memcmp(text_of(a->as), text_of(b->as), length < other ? length : other);
    return sign != 0 ? sign < 0 : length < other;
}

void sort_keys(sort_key *keys, uint32_t count, sort_key *spare)
{
    if (count <= INSERTION_SORT_RUN) {
        for (uint32_t i = 1; i < count; i++) {
            sort_key moving = keys[i];
            sort_key *at = keys + i;
            for (; at > keys && comes_before(&moving, at - 1); at--)
                *at = at[-1];
            *at = moving;
        }
        return;
    }
    uint32_t half = count / 2;
    sort_keys(keys, half, spare);
    sort_keys(keys + half, count - half, spare);
    memcpy(spare, keys, half * sizeof *keys);
    const sort_key *left = spare, *right = keys + half, *end = keys + count;
    for (sort_key *out = keys; left < spare + half; out++)
        *out = right < end && comes_before(right, left) ? *right++ : *left++;
}
