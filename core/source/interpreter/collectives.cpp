#include "core/source/interpreter/machine.h"

namespace ulpscope::interpreter {
namespace {

Collective collectiveOf(const Instruction& instruction)
{
    return static_cast<Collective>(instruction.mode);
}

Value identityOf(AtomicKind kind, ScalarType type)
{
    const Wide infinity = std::numeric_limits<Wide>::infinity();
    return {Scalar::rounded(type, kind == AtomicKind::Min   ? infinity
                                  : kind == AtomicKind::Max ? -infinity
                                                            : 0)
                .bits()
                .value};
}

} // namespace

const Value& Machine::operandOf(const WorkItem& item, std::size_t index) const
{
    return item.registers[index < item.awaited->b ? m_program.operands[item.awaited->a + index] : 0];
}

Label Machine::noteDefectOf(const WorkItem& item, Defect::Kind kind, LineIndex otherLine)
{
    return m_log.note({kind, false, item.lineOf(*item.awaited), otherLine}, [&] {
        return Defect{.workItem = m_grid.globalId(m_timeline.groups.back().number, item.number)};
    });
}

bool Machine::releaseWarps()
{
    const auto waitsForWarp = [](const std::unique_ptr<WorkItem>& item) {
        return item && item->awaited && collectiveOf(*item->awaited) >= Collective::WarpBarrier;
    };
    bool anyReleased = false;
    for (std::size_t first = 0; first < m_items.size(); first += warpSize) {
        const std::span warp(&m_items[first], std::min(warpSize, m_items.size() - first));
        Team stuck;
        bool isReleased = false;
        std::uint64_t seen = 0;
        for (const std::unique_ptr<WorkItem>& item : warp) {
            if (!waitsForWarp(item) || (seen >> item->number % warpSize & 1) != 0) {
                continue;
            }
            const bool asksWhoIsHere = collectiveOf(*item->awaited) == Collective::ActiveMask;
            const std::uint64_t mask = operandOf(*item, 0).bits;
            Team team;
            bool isComplete = true;
            for (std::size_t lane = 0; lane < warp.size(); ++lane) {
                const std::unique_ptr<WorkItem>& other = warp[lane];
                if (waitsForWarp(other) && other->awaited->mode == item->awaited->mode &&
                    (asksWhoIsHere ? other->awaited == item->awaited : operandOf(*other, 0).bits == mask)) {
                    team.push_back(other.get());
                    seen |= std::uint64_t{1} << lane;
                } else if (other && (mask >> lane & 1) != 0) {
                    isComplete = false;
                }
            }
            if (isComplete) {
                releaseWarp(team);
                isReleased = true;
            } else if (stuck.empty()) {
                stuck = team;
            }
        }
        if (!isReleased && !stuck.empty()) {
            m_log.use(noteDefectOf(*stuck.front(), Defect::Kind::Barrier));
            releaseWarp(stuck);
        }
        anyReleased = anyReleased || isReleased || !stuck.empty();
    }
    return anyReleased;
}

Value Machine::shuffled(const WorkItem& item, const Team& team)
{
    const auto lane = static_cast<std::int64_t>(item.number % warpSize);
    const auto operand = static_cast<std::int64_t>(operandOf(item, 2).bits % warpSize);
    const auto width = static_cast<std::int64_t>(std::clamp<std::uint64_t>(operandOf(item, 3).bits, 1, warpSize));
    const std::int64_t start = lane / width * width;
    std::int64_t source = 0;
    switch (collectiveOf(*item.awaited)) {
    case Collective::ShuffleUp: source = lane - operand < start ? lane : lane - operand; break;
    case Collective::ShuffleDown: source = lane + operand >= start + width ? lane : lane + operand; break;
    case Collective::ShuffleXor: source = (lane ^ operand) >= start + width ? lane : lane ^ operand; break;
    default: source = start + operand % width;
    }
    const auto other = std::ranges::find(team, item.number - lane + source, &WorkItem::number);
    Value value =
        other != team.end() ? operandOf(**other, 1) : Value{0, noteDefectOf(item, Defect::Kind::Uninitialised)};
    value.label = m_log.merged(value.label, operandOf(item, 2).label);
    return value;
}

void Machine::releaseWarp(const Team& team)
{
    std::uint64_t present = 0;
    Value votes;
    for (const WorkItem* item : team) {
        const std::uint64_t bit = std::uint64_t{1} << item->number % warpSize;
        const Value& vote = operandOf(*item, 1);
        present |= bit;
        assign(votes, votes.bits | (vote.bits != 0 ? bit : 0), m_log.merged(votes.label, vote.label));
    }
    for (WorkItem* item : team) {
        Value& result = item->registers[item->awaited->to];
        switch (collectiveOf(*item->awaited)) {
        case Collective::WarpBarrier: break;
        case Collective::Ballot: result = votes; break;
        case Collective::WarpAll: assign(result, votes.bits == present ? 1 : 0, votes.label); break;
        case Collective::ActiveMask: assign(result, present, 0); break;
        default: result = shuffled(*item, team);
        }
    }
    for (WorkItem* item : team) {
        m_timeline.lastWarpBarrier[item->number] = m_timeline.now;
        item->awaited = nullptr;
    }
}

void Machine::releaseGroup()
{
    Team team;
    for (const std::unique_ptr<WorkItem>& item : m_items) {
        if (item) {
            team.push_back(item.get());
        }
    }
    const WorkItem& first = *team.front();
    const Instruction& instruction = *first.awaited;
    const auto stray = std::ranges::find_if(
        team, [&](const WorkItem* item) { return item->awaited != &instruction || item->calls != first.calls; });
    // CUDA does not wait for threads that have ended.
    if (stray != team.end() || (team.size() < m_items.size() && m_program.language != Language::Cuda)) {
        m_log.use(
            noteDefectOf(first, Defect::Kind::Barrier, stray != team.end() ? (*stray)->lineOf(*(*stray)->awaited) : 0));
    }
    const Collective collective = collectiveOf(instruction);
    const auto kind = static_cast<AtomicKind>(instruction.immediate);
    if (collective == Collective::Broadcast) {
        const Triple position{operandOf(first, 1).bits, operandOf(first, 2).bits, operandOf(first, 3).bits};
        const auto source = std::ranges::find(team, position, &WorkItem::position);
        const Value value =
            source != team.end() ? operandOf(**source, 0) : Value{0, noteDefectOf(first, Defect::Kind::Uninitialised)};
        std::ranges::for_each(team, [&](WorkItem* item) { item->registers[instruction.to] = value; });
    } else if (collective != Collective::Barrier) {
        Value total = identityOf(kind, instruction.type);
        for (WorkItem* item : team) {
            const Value before = total;
            total = item == &first ? operandOf(*item, 0) : combined(kind, instruction.type, total, operandOf(*item, 0));
            item->registers[instruction.to] = collective == Collective::ExclusiveScan ? before : total;
        }
        if (collective == Collective::Reduce) {
            std::ranges::for_each(team, [&](WorkItem* item) { item->registers[instruction.to] = total; });
        }
    }
    m_timeline.lastBarrier = m_timeline.now;
    for (WorkItem* item : team) {
        item->awaited = nullptr;
    }
}

} // namespace ulpscope::interpreter
