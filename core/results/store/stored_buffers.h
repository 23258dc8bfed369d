#pragma once

#include "core/records/launch/buffer.h"
#include "core/records/run/run.h"

#include <map>

namespace SQLite {
class Database;
}

namespace ulpscope::stored {

/// Adds the buffers of the run's answers that the file lacks, in the caller's transaction.
void writeBuffers(SQLite::Database& database, const Run& run);

/// The file's buffers. Each is read when it is needed, and they keep the file open.
std::map<ContentHash, Buffer> buffersIn(const std::shared_ptr<SQLite::Database>& database);

} // namespace ulpscope::stored
