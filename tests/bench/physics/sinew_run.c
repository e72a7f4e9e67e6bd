/* Sinew harness: default settings. SINEW_SIMD picks a path, and SINEW_PROFILE prints stage times. See
 * harness.h. */
