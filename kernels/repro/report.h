#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char* const story =
@STORY@;

/* Every work-item gets the same inputs. There are many, because some compilers give a lone one other code. */
enum { WORK_ITEMS = @WORK_ITEMS@, GROUP_SIZE = 256, INPUTS = @INPUTS@, UNWRITTEN = 0xd5 };

/* The kernel's arguments: the inputs, then the outputs with the bits that are expected. */
static const struct Buffer {
    const char* name;
    size_t valueSize;
    size_t lanes;
    uint64_t bits[16];
} buffers[] = {
@BUFFERS@
};
enum { BUFFERS = sizeof buffers / sizeof *buffers };

static const uint64_t infinityOfOutput[] = {@INFINITIES@}; /* 0 for an integer */
static const unsigned lanesLeftOpen = @OPEN_LANES@;        /* A bit for each lane whose result C does not define */

static size_t sizeOf(int buffer)
{
    return WORK_ITEMS * buffers[buffer].lanes * buffers[buffer].valueSize;
}

/* For a little-endian host. */
static unsigned char* filled(int buffer)
{
    const struct Buffer* b = &buffers[buffer];
    unsigned char* bytes = (unsigned char*)memset(malloc(sizeOf(buffer)), UNWRITTEN, sizeOf(buffer));
    for (size_t i = 0; buffer < INPUTS && i < WORK_ITEMS * b->lanes; ++i) {
        memcpy(bytes + i * b->valueSize, &b->bits[i % b->lanes], b->valueSize);
    }
    return bytes;
}

static int isNan(int buffer, uint64_t bits)
{
    const uint64_t infinity = infinityOfOutput[buffer - INPUTS];
    return infinity != 0 && (bits & ~((uint64_t)1 << (8 * buffers[buffer].valueSize - 1))) > infinity;
}

/* Prints the first work-item's lanes, and returns how many are not as expected. */
static int report(int buffer, const unsigned char* bytes)
{
    const struct Buffer* b = &buffers[buffer];
    const int digits = (int)(2 * b->valueSize);
    int differing = 0;
    for (size_t lane = 0; lane < b->lanes; ++lane) {
        uint64_t actual = 0;
        uint64_t marker = 0;
        memcpy(&actual, bytes + lane * b->valueSize, b->valueSize);
        memset(&marker, UNWRITTEN, b->valueSize);
        if (buffer == INPUTS && (lanesLeftOpen >> lane & 1)) {
            printf("  %s[%zu]: expected anything, actual 0x%0*llx\n", b->name, lane, digits, (unsigned long long)actual);
            continue;
        }
        const int differs = actual != b->bits[lane] && !(isNan(buffer, actual) && isNan(buffer, b->bits[lane]));
        printf("  %s[%zu]: expected 0x%0*llx, actual 0x%0*llx%s\n", b->name, lane, digits, (unsigned long long)b->bits[lane],
               digits, (unsigned long long)actual, !differs ? "" : actual == marker ? "  NOT WRITTEN" : "  DIFFERS");
        differing += differs;
    }
    return differing;
}
