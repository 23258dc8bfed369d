#pragma once

namespace ulpscope::platform {

bool isStandardErrorATerminal();

/// While caught, the first Ctrl-C and any SIGTERM only set wasInterrupted().
void catchInterrupts();
void releaseInterrupts();
bool wasInterrupted();

} // namespace ulpscope::platform
