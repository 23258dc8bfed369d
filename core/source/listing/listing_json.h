#pragma once

#include "core/records/launch/launch_json.h"
#include "core/source/listing/listing.h"

// How a listing travels from ulpscope-compiler. It is slow to compile.
namespace ulpscope {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceSpan, begin, end)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(NumberType, scalar, lanes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FileSpan, file, span)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Expression, span, type, written, operation, isConstant, isConverted)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Operation, kind, name, type, line, whole, operands, nameWritten, isPostfix,
                                   targetSpace)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StatementValue, label, line, value, function)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Variable, name, function, type, typeWritten)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ListEnd, span, isEmpty, isCall, isOfKernel)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelSignature, name, line, parameters, requiredGroup)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DerivedText, text, obstacle)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Listing, source, kernelNames, kernel, wholeText, isDeviceCodeOnly, text,
                                   testedMacros, operations, values, variables, listEnds, kernelBodyStart, usesDouble,
                                   usesHalf, usesAtomicCounter, wide, translation)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Dialect, hasDouble, hasHalf, flags)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ReadRequest, source, kernel, dialect, folder)

} // namespace ulpscope
