function mystery(items, limit) {
  let total = 0;
  return total + limit;
}

mystery([], 0);
