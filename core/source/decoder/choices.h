#pragma once

#include <map>
#include <vector>

namespace llvm {
class BasicBlock;
class BranchInst;
class DominatorTree;
class Function;
} // namespace llvm

namespace ulpscope::interpreter {

/// For each block, the branches that do nothing but choose the values of its phis, as that of `a < b ? a : b` does.
using Choices = std::map<const llvm::BasicBlock*, std::vector<const llvm::BranchInst*>>;

/// A defect's value that decides such a branch taints only what is chosen. Any other branch may change an output.
Choices findChoices(llvm::Function& function, const llvm::DominatorTree& dominators);

} // namespace ulpscope::interpreter
