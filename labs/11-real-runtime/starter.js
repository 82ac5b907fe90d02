// node app.js FOLDER... lists the folders, while a health check keeps reading a small file.
'use strict';
const fs = require('node:fs');

// Resolves to an array with each folder's names, in any order.
async function listAll(folders) {
  // YOUR TURN: change the lines from here...
  return Promise.all(folders.map((folder) => fs.promises.readdir(folder)));
  // ...to here.
}

async function main(folders) {
  let slowest = 0;
  const health = setInterval(async () => {
    const start = performance.now();
    await fs.promises.stat(__filename);
    slowest = Math.max(slowest, performance.now() - start);
  }, 20);
  const listings = await listAll(folders);
  clearInterval(health);
  if (listings.length === folders.length && listings.every(Array.isArray)) {
    console.log(`listed every folder; the slowest health check took ${slowest.toFixed(0)} ms`);
  }
}

main(process.argv.slice(2));
