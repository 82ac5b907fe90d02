// node list.js COUNT [SIZE] lists the directory "slow" COUNT times at once.
// With SIZE, it first tries to enlarge its pool from the inside.
'use strict';
const fs = require('node:fs/promises');

async function main(count, size) {
  await fs.stat('.'); // like loading a config file: the first use of the pool
  if (size) process.env.UV_THREADPOOL_SIZE = size;
  const start = performance.now();
  const list = () => fs.readdir('slow').then(() => (performance.now() - start) / 1000);
  const times = await Promise.all(Array.from({ length: count }, list));
  console.log('finished after', times.map((time) => time.toFixed(2)).join(' '), 's');
}

main(Number(process.argv[2]), process.argv[3]);
