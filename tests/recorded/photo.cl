#include "colour.cl"

kernel void decode(global const uchar* photo, global float* light, int width, int height)
{
    int i = get_global_id(1) * width + get_global_id(0);
    light[i] = to_linear(photo[i] / 256.0f);
}

kernel void smooth(global const float* in, global float* out, int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1);
    float across = in[y * width + max(x - 1, 0)] + in[y * width + min(x + 1, width - 1)];
    float down = in[max(y - 1, 0) * width + x] + in[min(y + 1, height - 1) * width + x];
    out[y * width + x] = (across + down) * 0.25f;
}

kernel void local_contrast(global const float* in, global float* out, int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1);
    float sum = 0.0f, squares = 0.0f;
    for (int row = y - 1; row <= y + 1; ++row) {
        for (int column = x - 1; column <= x + 1; ++column) {
            float value = in[clamp(row, 0, height - 1) * width + clamp(column, 0, width - 1)];
            sum += value;
            squares += value * value;
        }
    }
    float mean = sum / 9.0f;
    out[y * width + x] = sqrt(squares / 9.0f - mean * mean);
}

kernel void encode(global const float* in, global uchar* photo, int width, int height)
{
    int i = get_global_id(1) * width + get_global_id(0);
    photo[i] = convert_uchar_sat_rte(in[i] * 2048.0f);
}
