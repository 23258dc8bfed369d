// A sweep's inputs by their index, as core/records/probe/sweep_domain.cpp numbers them. Macros, so that they take vectors too.

// The bit pattern at a place in the type's order. `flip` is the sign bit of a signed type, and `mirror` is all ones for
// a floating one, whose negative values run backwards.
#define PATTERN_AT(ordinal, flip, mirror) (((ordinal) & flip) != 0 ? (ordinal) ^ flip : (ordinal) ^ (flip | mirror))

#define FIRST_INPUT(index) @FIRST_INPUT@
#define SECOND_INPUT(index) @SECOND_INPUT@
