// It counts only calls.
definePlugin({
  version: 1,
  tiering(question) {
    if (question.tier !== 'llvm') return question.verdict;
    return question.calls > 10000 * 4 ** question.discards;
  },
});
