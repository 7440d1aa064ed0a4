// Needs makeParticle and release from answer.js.
function step(p) {
  if (!p.anchor) {
    p.x += p.charge ? p.speed * p.charge : p.speed;
    p.y += p.speed;
  }
  return p.x - p.y + (p.label ? p.label.length : 0);
}

const particles = Array.from({ length: 60 }, (_, id) => makeParticle(id));
let sum = 0;
for (let time = 0; time < 200; time++) {
  if (time === 100) particles.forEach(release);
  for (const particle of particles) sum += step(particle);
}
print(sum);
