
// Screens a probe's results where they lie. Only the summaries of bins leave the device.

#define OUTPUT_BUFFERS GLOBAL const FIRST_OUTPUT_WORD *firstOutput, GLOBAL const SECOND_OUTPUT_WORD *secondOutput

static double of_float(uint bits)
{
    // By integer arithmetic for subnormals, which a device that flushes floats would lose in a conversion.
    const uint size = bits & 0x7fffffff;
    return size >= 0x00800000 ? (double)as_float(bits) : (bits == size ? 0x1p-149 : -0x1p-149) * size;
}

static double of_half(uint bits)
{
    const uint size = bits & 0x7fff;
    const double value = size < 0x0400 ? 0x1p-24 * size : size < 0x7c00 ? (double)as_float((size << 13) + 0x38000000) : size == 0x7c00 ? INFINITY : NAN;
    return copysign(value, bits == size ? 1.0 : -1.0);
}

static struct Screened screen_output(int output, uint index, uint bits, double result, uint canonicalNan, int isSentinel, struct ScreenInputs inputs,
                              int hasOddInput, struct ScreenRules rules, ulong* hash)
{
    *hash += hash_of(index, output, isnan(result) ? canonicalNan : bits);
    if (is_undefined(output, inputs.first, inputs.second)) {
        return sorted_as(KIND_UNDEFINED);
    }
    const Interval bounds = estimate(output, inputs.first, inputs.second);
    struct Screened screened = screen_result(result, bits, bounds.low, bounds.high, rules);
    if (needs_review(screened, isSentinel, hasOddInput)) {
        screened.kind = reviewed_kind(screened, result, bits, isSentinel, inputs, output, rules);
    }
    return screened;
}

struct Leader {
    double size; // Negative until there is one
    uint index;
};

static void compete(struct Leader* leader, double size, uint index)
{
    if (size > leader->size) {
        leader->size = size;
        leader->index = index;
    }
}

static ulong key_of_leader(struct Leader leader, uint placeMask)
{
    return leader.size < 0 ? 0 : key_of(leader.size, leader.index & placeMask);
}

// Each work-group sums up one part of a bin.
FIXED_GROUP_KERNEL void screen(uint first, uint count, uint placeMask, uint sentinel, ulong floorBits, OUTPUT_BUFFERS, GLOBAL ulong* parts)
{
    const struct ScreenRules firstRules = FIRST_RULES;
    const struct ScreenRules secondRules = SECOND_RULES;
    const double scaleFloor = as_double(floorBits);
    ulong words[WORDS] = {0};
    ulong hash = 0;
    struct Leader ulps = {-1, 0}, error = {-1, 0}, scaled = {-1, 0}, largest = {-1, 0};

    const uint begin = get_group_id(0) * PART_SIZE + get_local_id(0);
    const uint end = min(count, (uint)(get_group_id(0) + 1) * PART_SIZE);
    uint nextBits = firstOutput[min(begin, count - 1)];
    for (uint i = begin; i < end; i += GROUP_SIZE) {
        // Loading one ahead hides the memory's latency behind the arithmetic.
        const uint bits = nextBits;
        nextBits = firstOutput[min(i + GROUP_SIZE, count - 1)];
        const uint index = first + i;
        const uint x = FIRST_INPUT(index);
        const uint y = SECOND_INPUT(index);
        const int hasOddInput = FIRST_IS_ODD(x) || SECOND_IS_ODD(y);
        struct ScreenInputs inputs = {FIRST_INPUT_VALUE(x), SECOND_INPUT_VALUE(y), 0, 0, 0, 0};
        if (hasOddInput) {
            inputs.first_is_subnormal = FIRST_IS_SUBNORMAL(x);
            inputs.second_is_subnormal = SECOND_IS_SUBNORMAL(y);
            inputs.has_special = is_special(inputs.first) || (INPUTS == 2 && is_special(inputs.second));
            inputs.has_signalling_nan = FIRST_IS_SIGNALLING(x) || SECOND_IS_SIGNALLING(y);
        }

        struct Screened screened = screen_output(0, index, bits, FIRST_OUTPUT_VALUE(bits), FIRST_OUTPUT_NAN,
                                                 bits == (FIRST_OUTPUT_WORD)sentinel, inputs, hasOddInput, firstRules, &hash);
        double unit = screened.size;
        if (OUTPUTS == 2) {
            const uint more = secondOutput[i];
            const struct Screened second = screen_output(1, index, more, SECOND_OUTPUT_VALUE(more), SECOND_OUTPUT_NAN,
                                                         more == (SECOND_OUTPUT_WORD)sentinel, inputs, hasOddInput, secondRules, &hash);
            unit = second.error > screened.error ? second.size : unit;
            screened = worse_of(screened, second);
        }

        if (screened.kind == KIND_MEASURED) {
            compete(&ulps, screened.ulps, i);
            compete(&error, screened.error, i);
            if (IS_GRADED) {
                compete(&largest, screened.size < firstRules.overflows_at ? screened.size : 0, i);
                unit = fmax(unit, scaleFloor);
            }
            if (screened.error > scaled.size * unit && unit > 0) { // Spares most divisions.
                compete(&scaled, screened.error / unit, i);
            }
        } else {
            words[COUNT_OF_KIND(screened.kind)] += 1;
            if (screened.kind != KIND_UNDEFINED) {
                words[KEY_OF_KIND(screened.kind)] = max(words[KEY_OF_KIND(screened.kind)], key_of(1, i & placeMask));
            }
        }
    }
    words[KEY_ULP] = key_of_leader(ulps, placeMask);
    words[KEY_ABSOLUTE] = key_of_leader(error, placeMask);
    words[KEY_SCALED] = key_of_leader(scaled, placeMask);
    words[KEY_EXACT] = key_of_leader(largest, placeMask);
    words[WORD_HASH] = hash;

    LOCAL ulong shared[WORDS][GROUP_SIZE + 1];
    for (int word = 0; word < WORDS; ++word) {
        shared[word][get_local_id(0)] = words[word];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint word = get_local_id(0);
    if (word < WORDS) {
        ulong merged = 0;
#pragma unroll 4
        for (int item = 0; item < GROUP_SIZE; ++item) {
            merged = word < KEYS ? max(merged, shared[word][item]) : merged + shared[word][item];
        }
        parts[get_group_id(0) * WORDS + word] = merged;
    }
}

// Merges one word of one bin. After a bin's words come the results at each of its keys.
KERNEL void merge(uint count, uint binSize, uint firstBin, OUTPUT_BUFFERS, GLOBAL const ulong* parts, GLOBAL ulong* bins)
{
    const uint bin = get_global_id(0) / GROUP_SIZE;
    const uint word = get_global_id(0) % GROUP_SIZE;
    if (word >= WORDS) {
        return;
    }
    const uint endPart = (min(count, (bin + 1) * binSize) + PART_SIZE - 1) / PART_SIZE;
    ulong merged = 0;
#pragma unroll 4
    for (uint part = bin * (binSize / PART_SIZE); part < endPart; ++part) {
        merged = word < KEYS ? max(merged, parts[part * WORDS + word]) : merged + parts[part * WORDS + word];
    }
    GLOBAL ulong* summary = bins + (firstBin + bin) * (WORDS + KEYS);
    summary[word] = merged;
    if (word < KEYS) {
        const uint i = merged == 0 ? 0 : bin * binSize + (uint)(PLACE_MASK - (merged & PLACE_MASK));
        summary[WORDS + word] = firstOutput[i] | (OUTPUTS == 2 ? (ulong)secondOutput[i] << 32 : 0);
    }
}

// The estimates themselves, for the host to check.
KERNEL void audit(GLOBAL const uint* inputs, GLOBAL Interval* bounds)
{
    const size_t i = get_global_id(0);
    for (int output = 0; output < OUTPUTS; ++output) {
        bounds[i * OUTPUTS + output] = estimate_by_call(output, FIRST_INPUT_VALUE(inputs[2 * i]), SECOND_INPUT_VALUE(inputs[2 * i + 1]));
    }
}
