#pragma once

#include "core/records/launch/launch.h"
#include "core/results/formats/command_line.h"

namespace ulpscope {

/// The flags that give a launch again, with its proposals spelled out. The file itself is the command's subject.
Words launchFlags(const Launch& launch);
/// Whether flags can give it. A recorded launch has arguments that none can.
bool isSpelledOut(const Launch& launch);

} // namespace ulpscope
