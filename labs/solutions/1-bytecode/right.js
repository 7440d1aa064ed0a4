function mystery(items, limit) {
  let total = 0;
  for (let i = 0; i < items.length; i++) {
    const price = items[i].price;
    if (price > limit) total += price * 2;
  }
  return total;
}

mystery([{ price: 1 }, { price: 7 }, { price: 9 }], 5);
mystery([{ name: 'tea', price: 6.25 }], 5);
