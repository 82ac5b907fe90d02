// The peer: the daemon's routes, as one would ordinarily write them in Node.
'use strict';
const fs = require('node:fs');
const http = require('node:http');
const { Worker } = require('node:worker_threads');

function subsetSum(numbers, target) {
  const lines = [];
  const extend = (from, taken, sum) => {
    for (let i = from; i < numbers.length; i++) {
      const more = [...taken, numbers[i]];
      extend(i + 1, more, sum + numbers[i]);
      if (sum + numbers[i] === target) lines.push(`Match: ${JSON.stringify(more)}\n`);
    }
  };
  extend(0, [], 0);
  return lines.join('');
}

const server = http.createServer((request, response) => {
  if (request.url === '/') return response.end("I'm alive!\n");
  const { pathname, searchParams: query } = new URL(request.url, 'http://localhost');
  if (pathname === '/readdir') {
    fs.readdir(query.get('path'), (error, names) => response.end(`${JSON.stringify(names)}\n`));
  } else if (pathname === '/subsetSum') {
    response.end(subsetSum(JSON.parse(query.get('data')), Number(query.get('sum'))));
  } else {
    new Worker('for (;;);', { eval: true }).on('online', () => response.end());
  }
});
server.listen(Number(process.argv[2]), '127.0.0.1');
