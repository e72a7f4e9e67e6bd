#pragma once

#include <stddef.h>

// In bytes, or 0 if the system will not say.
size_t sn_address_space_in_use(void);
