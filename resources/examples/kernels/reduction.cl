// Each work-group sums the products of its part of two vectors, in a tree.
kernel void dot_product(global const float* a, global const float* b, global float* sums, local float* partial, int n)
{
    int lane = get_local_id(0), size = get_local_size(0);
    float sum = 0.0f;
    for (int j = lane; j < n; j += size) {
        int i = get_group_id(0) * n + j;
        sum += a[i] * b[i];
    }
    partial[lane] = sum;
    for (int step = size / 2; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < step) {
            partial[lane] += partial[lane + step];
        }
    }
    if (lane == 0) {
        sums[get_group_id(0)] = partial[0];
    }
}
