#include "core/source/interpreter/space.h"

#include "core/source/interpreter/defect_log.h"

namespace ulpscope::interpreter {

static_assert(std::endian::native == std::endian::little, "Values are copied from the low end of their bits");

Space::Space(Variable::Kind kind, std::uint64_t size, unsigned wideStep)
    : m_kind(kind), m_size(size), m_wideStep(wideStep), m_historyBegin(size), m_bytes(size)
{
    if (kind != Variable::Kind::Global) {
        m_labels = ZeroedArray<Label>(size);
    }
    if (kind != Variable::Kind::Private) {
        m_histories = ZeroedArray<History>(size >> m_historyShift);
    }
    if (wideStep != 0) {
        m_wide = ZeroedArray<Value>(size / wideStep);
    }
}

void Space::forget(std::uint64_t offset, std::uint64_t size)
{
    std::memset(&m_bytes[offset], 0, size);
    std::fill_n(&m_labels[offset], size, neverWritten);
    if (m_wide) {
        setWide({}, offset, size);
    }
}

void Space::initialise(std::uint64_t offset, std::span<const std::byte> contents)
{
    std::ranges::copy(contents, &m_bytes[offset]);
    std::fill_n(&m_labels[offset], contents.size(), 0);
    if (m_wide) {
        setWide({}, offset, contents.size());
    }
}

void Space::setWide(const Value& value, std::uint64_t offset, std::size_t size)
{
    for (std::uint64_t cell = offset / m_wideStep; cell * m_wideStep < offset + size; ++cell) {
        if (m_wide[cell].wideSize != 0) {
            m_wide[cell].wideSize = 0;
        }
    }
    if (value.wideSize == size && offset % m_wideStep == 0) {
        m_wide[offset / m_wideStep] = value;
    }
}

void Space::splitHistories()
{
    ZeroedArray<History> ofBytes(m_size);
    for (std::uint64_t offset = m_historyBegin; offset < m_historyEnd; ++offset) {
        const History& history = m_histories[offset >> m_historyShift];
        if (history.write.time != 0 || history.read.time != 0) {
            ofBytes[offset] = history;
        }
    }
    m_histories = std::move(ofBytes);
    m_historyShift = 0;
}

} // namespace ulpscope::interpreter
