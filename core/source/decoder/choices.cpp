#include "core/source/decoder/choices.h"

#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Instructions.h>

namespace ulpscope::interpreter {
namespace {

bool hasEffect(const llvm::Instruction& instruction)
{
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    return call ? !call->onlyReadsMemory() : instruction.mayHaveSideEffects();
}

/// Whether every path from a branch in `start` reaches `join` soon, and does nothing on the way.
bool onlyLeadsTo(const llvm::BasicBlock* start, const llvm::BasicBlock* join, const llvm::DominatorTree& dominators)
{
    constexpr std::size_t mostBlocks = 64;
    // A loop makes the list grow without end.
    std::vector<const llvm::BasicBlock*> between(llvm::succ_begin(start), llvm::succ_end(start));
    for (std::size_t i = 0; i < between.size(); ++i) {
        const llvm::BasicBlock* block = between[i];
        if (block == join) {
            continue;
        }
        if (between.size() > mostBlocks || !dominators.properlyDominates(start, block) ||
            llvm::any_of(*block, hasEffect)) {
            return false;
        }
        between.insert(between.end(), llvm::succ_begin(block), llvm::succ_end(block));
    }
    return true;
}

} // namespace

Choices findChoices(llvm::Function& function, const llvm::DominatorTree& dominators)
{
    const llvm::PostDominatorTree joins(function);
    Choices choices;
    for (const llvm::BasicBlock& block : function) {
        const auto* branch = llvm::dyn_cast<llvm::BranchInst>(block.getTerminator());
        const auto* node = branch && branch->isConditional() ? joins.getNode(&block) : nullptr;
        const llvm::BasicBlock* join = node && node->getIDom() ? node->getIDom()->getBlock() : nullptr;
        if (join && !dominators.dominates(join, &block) && onlyLeadsTo(&block, join, dominators)) {
            choices[join].push_back(branch);
        }
    }
    return choices;
}

} // namespace ulpscope::interpreter
