// Images, a sampler, a struct, vectors and pointers to private memory.
typedef float4 pixel;
typedef float row_t[3];
typedef struct { float gain; int radius; } Settings;
constant float weights[3] = {0.25f, 0.5f, 0.25f};
static void accumulate(pixel* sum, pixel p, float w) { *sum += p * w; }
kernel void img(read_only image2d_t in, write_only image2d_t out, sampler_t s, Settings set, global uchar4* bytes) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  pixel sum = 0.0f; row_t k = {weights[0], weights[1], weights[2]};
  for (int d = -1; d <= 1; d++) accumulate(&sum, read_imagef(in, s, at + (int2)(d, 0)), k[d + 1]);
  pixel lit = sum > 0.5f ? native_powr(sum, set.gain) : select(sum, sum / 12.92f, isless(sum, (float4)(0.1f)));
  float whole; float part = fract(lit.x * 3, &whole);
  lit.w = as_float(as_uint(part) & 0xffffff00) + length(lit.xyz) + (isnan(part) ? INFINITY : M_PI_F) + sizeof(k) / sizeof(float);
  lit.y++;
  write_imagef(out, at, mad(lit, set.gain, -1.0f));
  bytes[at.y * get_global_size(0) + at.x] = convert_uchar4_sat_rte(lit * 40.0f);
}
