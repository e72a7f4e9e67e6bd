// The most that one model may hold. Past one of these it is refused before the memory is asked for.
#pragma once

enum {
    SN_MAX_MODEL_FILE_BYTES = 512 << 20,  // a file, or a .gltf with all that it names
    SN_MAX_MODEL_BYTES = 1536 << 20,      // in memory
    SN_MAX_MODEL_PIXEL_BYTES = 768 << 20, // images past this are left out
    SN_MAX_MODEL_NODES = 65536,
    SN_MAX_MODEL_DEPTH = 1024, // nodes above a node
    SN_MAX_MODEL_MESHES = 65536,
    SN_MAX_MODEL_BONES = 4096,
    SN_MAX_MODEL_TRIANGLES = 5000000, // counting a mesh once for each node that shows it
    SN_MAX_MODEL_VERTICES = 10000000,
    SN_MAX_MODEL_CLIPS = 4096,
    SN_MAX_MODEL_NAME_BYTES = 1024,
    SN_MAX_MODEL_WARNINGS = 32,
    SN_MAX_IMAGE_SIDE = 8192, // pixels
};

// No coordinate, scale or key may be larger, in the file or in metres.
#define SN_MAX_MODEL_NUMBER 1e9f
