
// One plain kernel for one formula. Inputs come from buffers, so that the compiler can fold nothing.
kernel void @NAME@(@PARAMETERS@)
{
    const size_t i = get_global_id(0);
@BODY@}
