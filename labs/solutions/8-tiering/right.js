definePlugin({
  version: 1,
  tiering(question) {
    if (question.tier !== 'llvm') return question.verdict;
    const work = question.isForLoop ? question.iterations : question.calls * 10 + question.iterations;
    return work > 100000 * 4 ** question.discards;
  },
});
