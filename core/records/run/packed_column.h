#pragma once

#include "core/basics/base/content_hash.h"
#include "core/basics/number/column.h"

#include <memory>
#include <string>

namespace ulpscope {

/// A column as a run keeps it: delta-coded and compressed. Copies, and packings of equal columns, share their bytes.
class PackedColumn {
public:
    explicit PackedColumn(const Column& column);
    /// From a run file.
    PackedColumn(ScalarType type, std::size_t size, ContentHash hash, std::string bytes);

    /// Throws InputError if the bytes do not match the hash.
    Column unpack() const;

    ScalarType type() const { return m_data->type; }
    std::size_t size() const { return m_data->size; }
    const ContentHash& hash() const { return m_data->hash; }
    const std::string& bytes() const { return m_data->bytes; }

    bool operator==(const PackedColumn& other) const { return hash() == other.hash(); }

private:
    struct Data {
        ScalarType type;
        std::size_t size;
        ContentHash hash;
        std::string bytes;
    };

    std::shared_ptr<const Data> m_data;
};

using PackedTable = std::vector<PackedColumn>;

PackedTable pack(const Table& table);
Table unpack(const PackedTable& table);

} // namespace ulpscope
