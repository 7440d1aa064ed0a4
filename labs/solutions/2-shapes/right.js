function makeParticle(id) {
  return {
    x: id % 2 === 0 ? id : 0,
    y: id % 2 === 0 ? 0 : id,
    speed: 1 + (id % 3),
    charge: id % 5 === 0 ? -2 : 0,
    label: id % 4 === 3 ? 'heavy' : '',
    anchor: id % 7 === 0,
  };
}

function release(particle) {
  particle.anchor = false;
}
