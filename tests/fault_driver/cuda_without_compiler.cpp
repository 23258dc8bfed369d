// Stands in for NVIDIA's driver library on a machine whose GPU works. It is never asked to do more than start.
extern "C" int cuInit(unsigned) // NOLINT(readability-identifier-naming)
{
    return 0;
}
