#include "core/source/interpreter/memory.h"

namespace ulpscope::interpreter {

Label Memory::noteAccess(Defect::Kind kind, std::uint64_t address, LineIndex line, bool isWrite, LineIndex otherLine)
{
    const std::size_t number = regionNumber(address);
    checkedAccesses += 2;
    return m_log.note({kind, isWrite, line, otherLine, number}, [&] {
        return Defect{.memory = m_regions[number].name,
                      .workItem = m_grid.globalId(m_timeline.groups.back().number, m_timeline.item),
                      .byteOffset = static_cast<std::int64_t>(number == 0 ? address : offsetOf(address)),
                      .byteSize = m_regions[number].size};
    });
}

Region* Memory::regionFor(std::uint64_t address, std::size_t size, bool isWrite)
{
    ++checkedAccesses;
    Region& region = m_regions[regionNumber(address)];
    const std::uint64_t offset = offsetOf(address);
    MemoryUse& use = region.use;
    const auto begin = static_cast<std::int64_t>(offset);
    use.begin = std::min(use.begin, begin);
    use.end = std::max(use.end, begin + static_cast<std::int64_t>(size));
    ++(isWrite ? use.writes : use.reads);
    return offset < region.size && offset + size <= region.size ? &region : nullptr;
}

bool Memory::conflicts(const Space& space, const Access& earlier) const
{
    return !m_timeline.isOver(earlier.time, earlier.item) &&
           (space.isGlobal() || earlier.time >= m_timeline.groupStart);
}

std::tuple<std::size_t, std::uint64_t, Time> Memory::wordOf(const Region& region, std::uint64_t offset) const
{
    return {region.spaceNumber, offset / 4, region.space->isGlobal() ? 0 : m_timeline.groupStart};
}

Label Memory::labelOfRead(const Region& region, std::uint64_t address, std::size_t size, LineIndex line,
                          Sharing sharing)
{
    Space& space = *region.space;
    const std::uint64_t offset = region.start + offsetOf(address);
    Label label = 0;
    for (History& history : space.histories(offset, size)) {
        const Access& write = history.write;
        const bool isAllowed =
            write.sharing == Sharing::Polled || (write.sharing == Sharing::Atomic && sharing != Sharing::Plain);
        if (write.changedValue && !isAllowed && conflicts(space, write)) {
            label = m_log.merged(label, noteAccess(Defect::Kind::Race, address, line, false, write.line));
        }
        // An earlier read that is still open conflicts with more writes than this one would.
        if (sharing == Sharing::Plain && !conflicts(space, history.read)) {
            history.read = {m_timeline.now, line, m_timeline.item};
        }
    }
    if (m_earlyReads.isComplete) {
        if (const auto found = m_earlyReads.stretches.find(wordOf(region, offset));
            found != m_earlyReads.stretches.end()) {
            const auto stretch =
                std::ranges::upper_bound(found->second, m_timeline.now, {}, &EarlyReads::Stretch::until);
            for (auto open = stretch; open != found->second.end() && open->from <= m_timeline.now; ++open) {
                label = m_log.merged(label, open->label);
            }
        }
    }
    return label;
}

void Memory::fetchChecked(Value& to, std::uint64_t address, std::size_t size, LineIndex line, Sharing sharing)
{
    const Region* region = regionFor(address, size, false);
    if (!region) {
        assign(to, 0, noteAccess(Defect::Kind::OutOfBounds, address, line));
        return;
    }
    const Space& space = region->space ? *region->space : *m_private;
    const std::uint64_t offset = region->start + offsetOf(address);
    space.get(to, offset, size);
    const Label racing =
        region->space && space.mayBeWritten && m_looksForRaces ? labelOfRead(*region, address, size, line, sharing) : 0;
    if (racing == 0 && space.hasOneLabel(offset, size)) {
        return;
    }
    to.label = racing;
    for (std::size_t i = 0; i < size; ++i) {
        const Label label = space.labelAt(offset + i);
        to.label = m_log.merged(to.label,
                                label == neverWritten ? noteAccess(Defect::Kind::Uninitialised, address, line) : label);
    }
}

Label Memory::labelOfWrite(const Region& region, std::uint64_t address, std::size_t size, const Access& write,
                           std::uint64_t bits)
{
    constexpr std::size_t mostEarlyReads = 100'000;
    Space& space = *region.space;
    const std::uint64_t offset = region.start + offsetOf(address);
    const bool changes = space.bitsAt(offset, size) != bits || space.labelAt(offset) == neverWritten;
    Label label = 0;
    for (History& history : space.histories(offset, size)) {
        const Access earlier = history.write;
        const bool isOpen = conflicts(space, earlier);
        const bool isContested =
            isOpen && changes && (earlier.sharing == Sharing::Plain || write.sharing == Sharing::Plain);
        if (isContested) {
            label = m_log.merged(label, noteAccess(Defect::Kind::Race, address, write.line, true, earlier.line));
        }
        if (changes && write.sharing != Sharing::Polled && conflicts(space, history.read)) {
            const Label early = noteAccess(Defect::Kind::Race, address, history.read.line, false, write.line);
            if (m_earlyReads.stretches.size() >= mostEarlyReads) {
                m_log.use(early);
            } else if (!m_earlyReads.isComplete && !m_log.isUsed(early)) {
                m_earlyReads.stretches[wordOf(region, offset)].push_back({history.read.time, write.time, early});
            }
        }
        history.write = write;
        history.write.changedValue = changes || (earlier.changedValue && (isOpen || earlier.time == write.time));
        history.write.wasContested = isContested || earlier.wasContested;
    }
    return label;
}

Space* Memory::putChecked(const Value& value, std::uint64_t address, std::size_t size, LineIndex line, Sharing sharing)
{
    constexpr std::size_t mostLogged = 1 << 16;
    const Region* region = regionFor(address, size, true);
    if (!region) {
        m_log.use(noteAccess(Defect::Kind::OutOfBounds, address, line, true));
        return nullptr;
    }
    Space& space = *region->space;
    const std::uint64_t offset = region->start + offsetOf(address);
    Value stored = value;
    const Label racing =
        labelOfWrite(*region, address, size, {m_timeline.now, line, m_timeline.item, sharing}, value.bits);
    if (racing != 0) {
        stored.label = m_log.merged(value.label == neverWritten ? 0 : value.label, racing);
    }
    if (space.isGlobal()) {
        const std::vector<bool>& isPadding = region->isPadding;
        if (stored.label != 0) {
            m_log.use(isPadding.empty() || !isPadding[offsetOf(address) % isPadding.size()] ? stored.label : racing);
        }
        if (writeLog && writeLog->size() < mostLogged) {
            writeLog->push_back({region->spaceNumber, offset, size});
        }
    }
    space.set(stored, offset, size);
    space.wasWritten = space.mayBeWritten = true;
    return &space;
}

void Memory::copy(std::uint64_t to, std::uint64_t from, std::uint64_t size, Label label, LineIndex line)
{
    const Region& source = regionAt(from);
    const Region& target = regionAt(to);
    const Space& space = source.space ? *source.space : *m_private;
    const bool isOutput = target.space && target.space->isGlobal();
    // The first access out of bounds says all that the others would.
    size = std::min(size, std::max(source.size, target.size) + 4);
    m_copied.clear();
    for (std::uint64_t done = 0; done < size;) {
        const std::uint64_t offset = offsetOf(from + done);
        std::size_t piece = size - done >= 4 && (offset | offsetOf(to + done)) % 4 == 0 ? 4 : 1;
        if (offset < source.size && offset + piece <= source.size) {
            const std::size_t wideSize = space.wideSizeAt(source.start + offset);
            piece = wideSize != 0 && wideSize <= size - done          ? wideSize
                    : space.hasOneLabel(source.start + offset, piece) ? piece
                                                                      : 1;
        }
        Value& value = m_copied.emplace_back(Value(), piece).first;
        fetch(value, from + done, piece, line, Sharing::Plain);
        if (value.label != neverWritten) {
            value.label = m_log.merged(value.label, label);
        } else if (isOutput) {
            // Without the type of the elements, padding cannot be told from data.
            const bool isData =
                target.isPadding.size() > 1 && !target.isPadding[offsetOf(to + done) % target.isPadding.size()];
            value.label = isData ? noteAccess(Defect::Kind::Uninitialised, from + done, line) : 0;
        }
        done += piece;
    }
    for (const auto& [value, piece] : m_copied) {
        put(value, to, piece, line, Sharing::Plain);
        to += piece;
    }
    checkedAccesses += m_copied.size();
}

void Memory::fill(std::uint64_t to, const Value& byte, std::uint64_t size, LineIndex line)
{
    size = std::min(size, regionAt(to).size + 4);
    const std::size_t piece = (offsetOf(to) | size) % 4 == 0 ? 4 : 1;
    const Value value{piece == 4 ? byte.bits * 0x01010101 : byte.bits, byte.label};
    for (std::uint64_t done = 0; done < size; done += piece) {
        put(value, to + done, piece, line, Sharing::Plain);
    }
    checkedAccesses += size / 16;
}

void Memory::acquire(std::uint64_t address)
{
    const Region& region = regionAt(address);
    if (!region.space || offsetOf(address) >= region.size) {
        return;
    }
    const Access& write = region.space->lastWrite(region.start + offsetOf(address));
    if (write.sharing != Sharing::Plain && (region.space->isGlobal() || write.time >= m_timeline.groupStart)) {
        m_timeline.acquired = std::max(m_timeline.acquired, write.time);
    }
    if (region.space->isGlobal()) {
        Time& from = m_timeline.groups.back().unsettledFrom;
        from = std::min(from, m_timeline.now);
    }
}

Sharing Memory::sharingOfVolatile(std::uint64_t address) const
{
    const Space* space = regionAt(address).space;
    return m_program.hasFence && space && space->isGlobal() ? Sharing::Polled : Sharing::Plain;
}

} // namespace ulpscope::interpreter
