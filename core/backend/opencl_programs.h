#pragma once

// Gives OpenClPrograms, which is DevicePrograms by its first name.
#include "core/backend/device_programs.h"
