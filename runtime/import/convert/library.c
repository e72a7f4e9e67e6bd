#include "import/convert/library.h"

#include <assimp/anim.h>
#include <assimp/version.h>

#ifdef SN_ASSIMP_LIBRARY
#include "import/shared_library.h"
#define FIND(library, name, function) sn_find_function(library, #name, function)
#else // it is linked in
#define FIND(library, name, function) ((void)(library), *(function) = (name), true)
#define SN_ASSIMP_LIBRARY "linked in"
#endif

// Between these, the structures that Sinew reads differ only in the size of a key.
#define OLDEST SN_ASSIMP_VERSION(5, 2, 0)
#define NEWEST SN_ASSIMP_VERSION(6, 0, 999)
#define FIRST_WITH_LONGER_KEYS SN_ASSIMP_VERSION(5, 4, 3)

static const uint32_t compiled_for = SN_ASSIMP_VERSION(SN_ASSIMP_MAJOR, SN_ASSIMP_MINOR, 0);

static bool is_known(uint32_t version)
{
    return version >= OLDEST && version <= NEWEST;
}

static void *open_library(void)
{
#ifdef SN_ANY_ASSIMP_LIBRARY
    void *library = dlopen(SN_ASSIMP_LIBRARY, RTLD_LAZY);
    return library ? library : dlopen(SN_ANY_ASSIMP_LIBRARY, RTLD_LAZY);
#else
    return NULL;
#endif
}

bool sn_assimp_load(sn_assimp *assimp, sn_error *error)
{
    void *library = open_library();
    __typeof__(aiGetVersionMajor) *get_major = NULL, *get_minor = NULL, *get_patch = NULL;
    if (!FIND(library, aiGetVersionMajor, &get_major) || !FIND(library, aiGetVersionMinor, &get_minor))
        return sn_fail(error, "reading it needs Assimp (%s), which is not installed", SN_ASSIMP_LIBRARY);
    assimp->version = SN_ASSIMP_VERSION(get_major(), get_minor(),
                                        FIND(library, aiGetVersionPatch, &get_patch) ? get_patch() : 0);
    if (SN_ASSIMP_VERSION(get_major(), get_minor(), 0) != compiled_for &&
        !(is_known(assimp->version) && is_known(compiled_for)))
        return sn_fail(
            error,
            "Assimp %u.%u is installed, and Sinew was compiled for %d.%d: install that, or build Sinew again",
            get_major(), get_minor(), SN_ASSIMP_MAJOR, SN_ASSIMP_MINOR);
    return (FIND(library, aiCreatePropertyStore, &assimp->create_properties) &&
            FIND(library, aiSetImportPropertyInteger, &assimp->set_integer) &&
            FIND(library, aiImportFileExWithProperties, &assimp->import) &&
            FIND(library, aiGetErrorString, &assimp->last_error)) ||
           sn_fail(error, "Assimp %u.%u lacks a function that Sinew needs", get_major(), get_minor());
}

// A time and a quaternion, and later a kind of interpolation, which in the key of a vector took the place of
// padding.
size_t sn_assimp_rotation_key_size(uint32_t version)
{
    if (!is_known(version))
        return sizeof(struct aiQuatKey);
    return version >= FIRST_WITH_LONGER_KEYS ? 32 : 24;
}
