function dense(value) {
  let path = "";
  switch (value) {
    case 0: path += "a";
    case 1: path += "b"; break;
    default: path += "?";
    case 3: path += "c"; break;
    case 5: return "d";
    case 1: return "never";
  }
  return path;
}
function general(value) {
  switch (value) {
    case "1": return "string";
    case value > 10 && value: return "large";
    case null: return "null";
  }
  return "none";
}

let results;
for (let i = 0; i < 200; i++) {
  results = [0, -0, 1, 2, 3, 0.5 + 4.5, 1.5, "1", NaN, -1, 2 ** 32].map(dense).concat(["1", 1, 11, null, undefined].map(general));
}
print(results.join());
// expect: ab,ab,b,?c,c,d,?c,?c,?c,?c,?c,string,none,large,null,none
