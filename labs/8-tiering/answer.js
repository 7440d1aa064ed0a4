definePlugin({
  version: 1,
  tiering(question) {
    if (question.tier !== 'llvm') return question.verdict;
    // Return whether LLVM is to compile it now.
    return true;
  },
});
