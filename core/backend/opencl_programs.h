#pragma once

// For code written against version 0.1, in which DevicePrograms was called OpenClPrograms.
#include "core/backend/device_programs.h"
