// Gathering and scattering, for the paths that are four lanes wide. They include this after their transpose.
#pragma once

SN_WIDE_INLINE void sn_wide_gather4(const float *const rows[SN_WIDTH], int offset, sn_wide out[4])
{
    sn_wide_transpose4(sn_wide_load(rows[0] + offset), sn_wide_load(rows[1] + offset),
                       sn_wide_load(rows[2] + offset), sn_wide_load(rows[3] + offset), out);
}

SN_WIDE_INLINE void sn_wide_scatter4(float *const rows[SN_WIDTH], int offset, const sn_wide in[4])
{
    sn_wide lanes[4];
    sn_wide_transpose4(in[0], in[1], in[2], in[3], lanes);
    sn_wide_store(rows[0] + offset, lanes[0]);
    sn_wide_store(rows[1] + offset, lanes[1]);
    sn_wide_store(rows[2] + offset, lanes[2]);
    sn_wide_store(rows[3] + offset, lanes[3]);
}
