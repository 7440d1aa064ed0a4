// The error types.
const error = new RangeError('too big', { cause: 1 });
print(error, error.cause, error instanceof Error, Error.isError(error), Error.isError({}));
// expect: RangeError: too big 1 true true false
print(new AggregateError([1, 2], 'both').errors, new SuppressedError(1, 2).suppressed, Object.hasOwn(new Error(), 'message'));
// expect: 1,2 2 false
