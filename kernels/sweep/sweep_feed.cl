
// Fills the probe's input buffers, and marks its outputs as not yet written. Past the last index it repeats that one.
kernel void feed(uint first, uint last, uint sentinel@PARAMETERS@)
{
    const uint i = get_global_id(0);
    const uint16 lanes = (uint16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    const uint@WIDTH@ index = first + min(i * @WIDTH@ + lanes@FIRST_LANES@, last - first);
@STORES@}
