function makeParticle(id) {
  const particle = id % 2 === 0 ? { x: id, y: 0 } : { y: id, x: 0 };
  particle.speed = 1 + (id % 3);
  if (id % 5 === 0) particle.charge = -2;
  if (id % 7 === 0) particle.anchor = true;
  return id % 4 === 3 ? Object.assign(Object.create({ label: 'heavy' }), particle) : particle;
}

function release(particle) {
  delete particle.anchor;
}
