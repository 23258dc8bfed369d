#pragma once

#include "core/source/interpreter/program.h"
#include "core/source/interpreter/timeline.h"
#include "core/source/interpreter/value.h"

#include <cstdlib>
#include <cstring>
#include <memory>
#include <span>

namespace ulpscope::interpreter {

/// Starts as zero bytes. Pages that are never touched cost nothing, which matters for the shadow of a large buffer.
template <typename Element>
class ZeroedArray {
public:
    ZeroedArray() = default;
    explicit ZeroedArray(std::size_t size) : m_data(static_cast<Element*>(std::calloc(size + 1, sizeof(Element))))
    {
        if (!m_data) {
            throw std::bad_alloc();
        }
    }

    Element& operator[](std::size_t index) const { return m_data.get()[index]; }
    explicit operator bool() const { return m_data != nullptr; }

private:
    struct Free {
        void operator()(Element* data) const { std::free(data); }
    };
    std::unique_ptr<Element, Free> m_data;
};

enum class Sharing : std::uint8_t {
    Plain,
    Atomic,
    /// An atomic operation whose location correct code also reads plainly, as a loop of compare-and-swap does.
    Polled,
};

struct Access {
    Time time;
    LineIndex line;
    std::uint16_t item;
    Sharing sharing;
    bool changedValue;
    bool wasContested; ///< Another work-item wrote something else, with nothing to order the two.
};

struct History {
    Access write;
    Access read;
};

/// Bytes, and what the interpreter knows about them: a buffer, a local variable or a work-item's private memory.
class Space {
public:
    /// `wideStep` is the size of the smallest floating type that can keep a wide value here; or 0.
    Space(Variable::Kind kind, std::uint64_t size, unsigned wideStep);

    bool isGlobal() const { return m_kind == Variable::Kind::Global; }
    std::uint64_t size() const { return m_size; }
    std::byte* bytes() const { return &m_bytes[0]; }
    /// Makes bytes uninitialised.
    void forget(std::uint64_t offset, std::uint64_t size);
    void initialise(std::uint64_t offset, std::span<const std::byte> contents);

    [[gnu::always_inline]] std::uint64_t bitsAt(std::uint64_t offset, std::size_t size) const
    {
        std::uint64_t bits = 0;
        switch (size) {
        case 4: std::memcpy(&bits, &m_bytes[offset], 4); break;
        case 8: std::memcpy(&bits, &m_bytes[offset], 8); break;
        case 2: std::memcpy(&bits, &m_bytes[offset], 2); break;
        default: std::memcpy(&bits, &m_bytes[offset], 1);
        }
        return bits;
    }

    /// The size of the wide value that is kept there; or 0.
    std::size_t wideSizeAt(std::uint64_t offset) const
    {
        return m_wide && offset % m_wideStep == 0 ? m_wide[offset / m_wideStep].wideSize : 0;
    }

    /// Gives the label of the first byte.
    [[gnu::always_inline]] void get(Value& value, std::uint64_t offset, std::size_t size) const
    {
        assign(value, bitsAt(offset, size), labelAt(offset));
        if (m_wide && wideSizeAt(offset) == size && m_wide[offset / m_wideStep].bits == value.bits) {
            value.wideSize = static_cast<std::uint8_t>(size);
            value.wide = m_wide[offset / m_wideStep].wide;
        }
    }

    [[gnu::always_inline]] void set(const Value& value, std::uint64_t offset, std::size_t size)
    {
        switch (size) {
        case 4: setBytes<4>(value, offset); break;
        case 8: setBytes<8>(value, offset); break;
        case 2: setBytes<2>(value, offset); break;
        default: setBytes<1>(value, offset);
        }
        if (m_wide) {
            setWide(value, offset, size);
        }
    }

    Label labelAt(std::uint64_t offset) const { return m_labels ? m_labels[offset] : 0; }
    [[gnu::always_inline]] bool hasOneLabel(std::uint64_t offset, std::size_t size) const
    {
        if (!m_labels) {
            return true;
        }
        const Label* labels = &m_labels[offset];
        return size == 4 ? std::memcmp(labels, labels + 1, 3 * sizeof(Label)) == 0
                         : std::equal(labels + 1, labels + size, labels);
    }

    /// Those of the bytes. There is one for each word, until an access takes part of a word.
    [[gnu::always_inline]] std::span<History> histories(std::uint64_t offset, std::size_t size)
    {
        if (m_historyShift != 0 && (offset | size) % 4 != 0) {
            splitHistories();
        }
        m_historyBegin = std::min(m_historyBegin, offset);
        m_historyEnd = std::max(m_historyEnd, offset + size);
        return {&m_histories[offset >> m_historyShift], size >> m_historyShift};
    }
    const Access& lastWrite(std::uint64_t offset) const { return m_histories[offset >> m_historyShift].write; }
    /// No byte outside these has a history.
    std::pair<std::uint64_t, std::uint64_t> touchedBytes() const { return {m_historyBegin, m_historyEnd}; }

    bool mayBeWritten = true;
    bool wasWritten = false;
    std::array<std::uint64_t, byteSizes.size()> storesOfTypes{};

private:
    template <std::size_t size>
    [[gnu::always_inline]] void setBytes(const Value& value, std::uint64_t offset)
    {
        std::memcpy(&m_bytes[offset], &value.bits, size);
        if (m_labels) {
            std::fill_n(&m_labels[offset], size, value.label);
        }
    }
    void setWide(const Value& value, std::uint64_t offset, std::size_t size);
    void splitHistories();

    Variable::Kind m_kind;
    std::uint64_t m_size;
    unsigned m_wideStep;
    unsigned m_historyShift = 2;
    std::uint64_t m_historyBegin;
    std::uint64_t m_historyEnd = 0;
    ZeroedArray<std::byte> m_bytes;
    ZeroedArray<Label> m_labels; ///< None for global memory: what is stored there has reached an output.
    ZeroedArray<Value> m_wide;
    ZeroedArray<History> m_histories;
};

} // namespace ulpscope::interpreter
