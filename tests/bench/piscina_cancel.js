// The peer for cancelling: abort a running task in a pool of one, and finish the next.
// Prints the median time in ms.
'use strict';
const Piscina = require('piscina');

module.exports = (endless) => {
  while (endless);
  return 3;
};

async function main() {
  const pool = new Piscina({ filename: __filename, minThreads: 1, maxThreads: 1 });
  const times = [];
  for (let i = 0; i < 21; i++) {
    const abort = new AbortController();
    const running = pool.run(true, { signal: abort.signal }).catch((error) => error.name);
    await new Promise((resolve) => setTimeout(resolve, 50));
    const start = performance.now();
    abort.abort();
    const next = await pool.run(false);
    times.push(performance.now() - start);
    if (next !== 3 || (await running) !== 'AbortError') throw new Error('wrong answer');
  }
  console.log(times.sort((a, b) => a - b)[10]);
  await pool.destroy();
}

if (!Piscina.isWorkerThread) main();
