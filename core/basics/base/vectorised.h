#pragma once

/// Compiles a function's loops for each width of vector instructions, and picks one when the program starts.
#ifdef __x86_64__
#define ULPSCOPE_VECTORISED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define ULPSCOPE_VECTORISED
#endif
