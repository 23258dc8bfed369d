#pragma once

#include "core/basics/number/json_values.h"
#include "core/records/launch/defect.h"
#include "core/records/launch/launch.h"

// How a launch is written as JSON, in run files and between processes. These members' names are the file format.
// The source and the contents of buffers are left to the caller, since many launches share them.
namespace ulpscope {

inline void to_json(nlohmann::json& json, const Buffer& buffer)
{
    json = nlohmann::json::array({buffer.hash(), buffer.size()});
}

/// Gives a buffer that has only its hash and size, for the caller to replace.
inline void from_json(const nlohmann::json& json, Buffer& buffer)
{
    buffer = Buffer(json.at(0).get<ContentHash>(), json.at(1), [] { return Bytes(); });
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceFile, path, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelSource, language, files, flags)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceLine, file, line)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Diagnostic, where, column, message)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Defect, kind, line, memory, otherLine, isWrite, workItem, byteOffset, byteSize,
                                   reachesOutput)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Field, name, type, offset, count)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ElementLayout, name, size, fields)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Parameter, name, kind, element, isWritable, imageKind)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ImageLayout, order, channelType, size)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StorageView, storage, offset, size)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(EmbeddedPointer, at, target)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Argument, parameter, value, pointers, view, image, sampler, localBytes, spelling,
                                   isProposed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Launch, kernel, global, local, offset, sharedBytes, arguments, storage,
                                   isGlobalProposed, isLocalProposed, isSharedProposed)

} // namespace ulpscope
