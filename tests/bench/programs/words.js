// Generated code: maps, strings and recursion.
const fibonacci = (n) => (n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2));

const counts = new Map();
for (let i = 0; i < 5e6; i++) {
  const word = "w" + ((i * 7919) % 50021);
  counts.set(word, (counts.get(word) ?? 0) + 1);
}
console.log(counts.size, fibonacci(35));
