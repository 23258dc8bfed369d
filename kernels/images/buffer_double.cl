
kernel void @NAME@(global const double2* in, global double2* out)
{
    out[get_global_id(0)] = in[get_global_id(0)];
}
