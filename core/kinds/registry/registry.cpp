#include "core/kinds/conversion/conversion_kind.h"
#include "core/kinds/image/image_kind.h"
#include "core/kinds/plain/plain_kind.h"

namespace ulpscope {

std::span<const ProbeKind* const> probeKinds()
{
    static const std::array kinds{&plainKind(), &conversionKind(), &imageKind()};
    return kinds;
}

} // namespace ulpscope
