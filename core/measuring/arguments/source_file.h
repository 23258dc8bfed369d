#pragma once

#include "core/math/spec/option_set.h"
#include "core/source/listing/listing.h"

#include <filesystem>

namespace ulpscope {

/// A source file's text. UTF-16 is converted; any other bytes stay as they are, so that a patch applies. Throws
/// InputError.
std::string readSourceFile(const std::filesystem::path& path);

/// By the file's extension, or else by whether the text has `__global__`.
Language languageOf(const std::filesystem::path& path, std::string_view text);

/// A request to read a kernel of a file, or of text that stands for the file, with all that it includes.
/// `definitions` are NAME or NAME=VALUE, and `includeFolders` start from the current folder. Throws InputError.
ReadRequest readRequestFor(const std::filesystem::path& path, std::string text, const std::string& kernel,
                           const std::vector<std::string>& definitions = {},
                           const std::vector<std::string>& includeFolders = {});

/// Gives the source the macros, folders and language version that all the sets have, so that clang and the references
/// read it as the devices do.
void takeSharedFlags(ReadRequest& request, const std::vector<OptionSet>& sets);

} // namespace ulpscope
