#include "core/source/decoder/builtin_calls.h"

namespace ulpscope::interpreter {

std::optional<Lanes> emitCooperation(Emitter& out, const BuiltinCall& call)
{
    using enum Collective;
    const std::string& name = call.name;
    Lanes in = lanesFrom(call.operands.size(), [&](std::size_t i) { return call.operands[i].lanes.at(0); });
    const auto together = [&](Collective which, AtomicKind combination = AtomicKind::Add) {
        return out.computeList({.op = Op::Collective,
                                .type = in.empty() ? ScalarType::Int : call.typeOf(0),
                                .mode = static_cast<std::uint8_t>(which),
                                .immediate = static_cast<std::uint64_t>(combination)},
                               in, 1);
    };
    const auto truthOf = [&](Register value) { return Lanes{out.compare(Less | Greater, 64, value, 0)}; };

    if (const std::optional<WorkItemQuery> query = fromName<WorkItemQuery>(name)) {
        return Lanes{
            out.compute({.op = Op::WorkItem, .mode = static_cast<std::uint8_t>(*query), .a = in.empty() ? 0 : in[0]})};
    }
    static const std::map<std::string, Collective> plain{{"barrier", Barrier},
                                                         {"work_group_barrier", Barrier},
                                                         {"wait_group_events", Barrier},
                                                         {"llvm.nvvm.barrier0", Barrier},
                                                         {"work_group_broadcast", Broadcast},
                                                         {"__syncwarp", WarpBarrier},
                                                         {"__ballot_sync", Ballot},
                                                         {"__all_sync", WarpAll},
                                                         {"__activemask", ActiveMask},
                                                         {"__shfl_sync", Shuffle},
                                                         {"__shfl_up_sync", ShuffleUp},
                                                         {"__shfl_down_sync", ShuffleDown},
                                                         {"__shfl_xor_sync", ShuffleXor}};
    if (plain.contains(name)) {
        return together(plain.at(name));
    }
    if (name == "__any_sync") {
        return truthOf(together(Ballot)[0]);
    }
    static const std::map<std::string, AtomicKind> votes{{"work_group_all", AtomicKind::And},
                                                         {"work_group_any", AtomicKind::Or},
                                                         {"__syncthreads_and", AtomicKind::And},
                                                         {"__syncthreads_or", AtomicKind::Or},
                                                         {"__syncthreads_count", AtomicKind::Add}};
    if (votes.contains(name)) {
        in = truthOf(in.at(0));
        return together(Reduce, votes.at(name));
    }
    if (name.starts_with("work_group_reduce_") || name.starts_with("work_group_scan_")) {
        return together(name.starts_with("work_group_reduce_")          ? Reduce
                        : name.starts_with("work_group_scan_inclusive") ? InclusiveScan
                                                                        : ExclusiveScan,
                        name.ends_with("min")   ? AtomicKind::Min
                        : name.ends_with("max") ? AtomicKind::Max
                                                : AtomicKind::Add);
    }
    if (name.ends_with("mem_fence") || name == "atomic_work_item_fence" || name.starts_with("__threadfence")) {
        out.program.hasFence = true;
        return Lanes();
    }
    if (name == "__trap") {
        out.add({.op = Op::Stop});
        return Lanes();
    }
    return name == "assert" || name == "llvm.assume" ? std::optional(Lanes()) : std::nullopt;
}

} // namespace ulpscope::interpreter
