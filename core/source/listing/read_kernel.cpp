#include "core/source/listing/read_kernel.h"

#include "core/source/listing/listing_json.h"
#include "core/source/process/compiler_process.h"

#include <fmt/core.h>

namespace ulpscope {

Listing readKernel(const ReadRequest& request, const std::stop_token& stop)
{
    if (const SourceFile& file = request.source.files.front(); file.text.size() > maxSourceBytes) {
        throw InputError(
            fmt::format("{} is larger than the limit of {} MiB for source.", file.path, maxSourceBytes >> 20));
    }
    return askCompiler("read", {request}, stop).body.get<Listing>();
}

CompilerMessage answerRead(const CompilerMessage& request, Listing (*read)(const ReadRequest&))
{
    return {read(request.body.get<ReadRequest>())};
}

} // namespace ulpscope
