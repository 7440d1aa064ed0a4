// Every way out of a try block runs its finally block, which may take over.
function leave(how, log) {
  outer: for (let i = 0; i < 2; i++) {
    for (const captured of [i]) {
      try {
        try {
          log.push(() => captured);
          if (how == "break") break outer;
          if (how == "continue") continue outer;
          if (how == "return" || how == "override") return "returned";
          if (how == "throw") throw "thrown";
        } finally {
          log.push("inner");
          if (how == "override") continue;
        }
      } catch (error) {
        return error;
      } finally {
        log.push("outer");
      }
    }
    log.push("after");
  }
  return "end";
}

for (const how of ["break", "continue", "return", "throw", "override"]) {
  let log, result;
  for (let i = 0; i < 100; i++) result = leave(how, log = []);
  print(result, log.map((entry) => typeof entry == "function" ? entry() : entry).join());
}
// expect: end 0,inner,outer
// expect: end 0,inner,outer,1,inner,outer
// expect: returned 0,inner,outer
// expect: thrown 0,inner,outer
// expect: end 0,inner,outer,after,1,inner,outer,after
