// A sweep's inputs by their index, as core/probe/sweep_domain.cpp numbers them.

// The bit pattern at a place in the type's order. `flip` is the sign bit of a signed type, and `mirror` is all ones for
// a floating one, whose negative values run backwards.
uint pattern_at(uint ordinal, uint flip, uint mirror)
{
    return (ordinal & flip) != 0 ? ordinal ^ flip : ordinal ^ (flip | mirror);
}

uint first_input(uint index)
{
    return @FIRST_INPUT@;
}

uint second_input(uint index)
{
    return @SECOND_INPUT@;
}
