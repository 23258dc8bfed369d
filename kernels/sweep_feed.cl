
// Fills the probe's input buffers, and marks its outputs as not yet written. Past the last index it repeats that one.
kernel void feed(uint first, uint last, uint sentinel@PARAMETERS@)
{
    for (uint part = 0; part < @VALUES_PER_ITEM@; ++part) {
        const uint i = part * get_global_size(0) + get_global_id(0);
        const uint index = first + min(i, last - first);
@STORES@    }
}
