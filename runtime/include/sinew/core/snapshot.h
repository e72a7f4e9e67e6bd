// Copies of a heap to go back to. Snapshots in one store share the pages that they have in common.
//
// Take and restore only while nothing is using the heap: no Lua call live and no job running.
#pragma once

#include <sinew/core/heap.h>

typedef struct sn_snapshot_store sn_snapshot_store;
typedef struct sn_snapshot sn_snapshot;

// NULL when memory runs out.
sn_snapshot_store *sn_snapshot_store_create(sn_heap *heap);
// Frees the snapshots that are left, too.
void sn_snapshot_store_destroy(sn_snapshot_store *store);
// Bytes held by live snapshots. Released pages are kept for reuse, and not counted.
size_t sn_snapshot_store_bytes(const sn_snapshot_store *store);

// Gets a little more memory ready, if the next snapshot may need it. Fresh memory costs more than the copy,
// so calling this on every tick keeps that cost out of the tick that takes one.
void sn_snapshot_store_prepare(sn_snapshot_store *store);

// NULL when memory runs out.
sn_snapshot *sn_snapshot_take(sn_snapshot_store *store);
// Puts the heap back as it was. The snapshot stays valid.
void sn_snapshot_restore(sn_snapshot_store *store, sn_snapshot *snapshot);
// The snapshot may be NULL.
void sn_snapshot_release(sn_snapshot_store *store, sn_snapshot *snapshot);
