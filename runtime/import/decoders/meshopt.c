// The library asserts what the extension's specification demands of a stream, so that is checked first.
#include "import/decoders/decoders.h"

#include <meshoptimizer.h>
#include <string.h>

#ifdef SN_MESHOPT_LIBRARY
#include "import/shared_library.h"
#define FIND(name, function) sn_find_function(dlopen(SN_MESHOPT_LIBRARY, RTLD_LAZY), #name, function)
#else // it is linked in
#define FIND(name, function) (*(function) = (name), true)
#endif

typedef int decoder(void *elements, size_t count, size_t stride, const unsigned char *bytes, size_t size);
typedef void filter(void *elements, size_t count, size_t stride);

enum { MAX_STRIDE = 256, SECOND_VERTEX_FORMAT = 0xa1 };

static bool find_decoder(const sn_meshopt_stream *stream, decoder **decode, sn_error *error)
{
    bool fits = stream->stride == 2 || stream->stride == 4, found;
    if (strcmp(stream->mode, "ATTRIBUTES") == 0) {
        fits = stream->stride > 0 && stream->stride <= MAX_STRIDE && stream->stride % 4 == 0;
        found = FIND(meshopt_decodeVertexBuffer, decode);
    } else if (strcmp(stream->mode, "TRIANGLES") == 0) {
        fits &= stream->count % 3 == 0;
        found = FIND(meshopt_decodeIndexBuffer, decode);
    } else if (strcmp(stream->mode, "INDICES") == 0) {
        found = FIND(meshopt_decodeIndexSequence, decode);
    } else {
        return sn_fail(error, "meshopt has no mode \"%.40s\"", stream->mode);
    }
    if (!found)
        return sn_fail(error, "reading it needs the meshoptimizer library, which is not installed");
    return fits || sn_fail(error, "meshopt's mode %s cannot have %zu elements of %zu bytes", stream->mode,
                           stream->count, stream->stride);
}

static bool find_filter(const sn_meshopt_stream *stream, filter **apply, sn_error *error)
{
    bool fits = stream->stride == 4 || stream->stride == 8, found = false;
    if (strcmp(stream->filter, "NONE") == 0)
        return true;
    if (strcmp(stream->filter, "OCTAHEDRAL") == 0) {
        found = FIND(meshopt_decodeFilterOct, apply);
    } else if (strcmp(stream->filter, "QUATERNION") == 0) {
        fits = stream->stride == 8;
        found = FIND(meshopt_decodeFilterQuat, apply);
    } else if (strcmp(stream->filter, "EXPONENTIAL") == 0) {
        fits = stream->stride % 4 == 0;
        found = FIND(meshopt_decodeFilterExp, apply);
#if MESHOPTIMIZER_VERSION >= 250
    } else if (strcmp(stream->filter, "COLOR") == 0) {
        found = FIND(meshopt_decodeFilterColor, apply);
#endif
    }
    if (!found)
        return sn_fail(error,
                       "this version of meshoptimizer lacks the filter \"%.40s\"; export it with "
                       "EXT_meshopt_compression",
                       stream->filter);
    return fits || sn_fail(error, "meshopt's filter %s cannot have elements of %zu bytes", stream->filter,
                           stream->stride);
}

bool sn_meshopt_decode(const sn_meshopt_stream *stream, void *elements, sn_error *error)
{
    decoder *decode = NULL;
    filter *apply = NULL;
    if (!find_decoder(stream, &decode, error) || !decode || !find_filter(stream, &apply, error))
        return false;
    if (MESHOPTIMIZER_VERSION < 230 && stream->size > 0 && stream->bytes[0] == SECOND_VERTEX_FORMAT)
        return sn_fail(
            error, "its vertices need meshoptimizer 0.23 or later; export it with EXT_meshopt_compression");
    if (decode(elements, stream->count, stream->stride, stream->bytes, stream->size) != 0)
        return sn_fail(error, "its meshopt data is damaged or cut short");
    if (apply)
        apply(elements, stream->count, stream->stride);
    return true;
}
