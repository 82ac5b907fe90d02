#!/usr/bin/env bash
# seed.sh FUZZER DIR writes a few good inputs for a fuzzer to start from.
set -euo pipefail
mkdir -p "$2"
cd "$2"
count=0
add() {
  count=$((count + 1))
  printf '%b' "$1" >"seed-$count"
}

case $1 in
  request)
    for line in 'GET /subsetSum?data=[1,+2,%20-3]&sum=0&algo=brute&id=a&timeout_ms=5' \
      'GET /readdir?path=rules/../preload' 'HEAD http://localhost/stats' 'GET /jobs' \
      'GET /metrics' 'POST /cancel?id=@1'; do
      add "$line HTTP/1.1\r\nHost: localhost\r\nOrigin: http://localhost\r\n\r\nGET / HTTP/1.0\r\n\r\n"
    done
    add 'POST /pool HTTP/1.1\r\nHost: [::1]:1\r\nContent-Length: 14\r\n\r\nname=io&size=2'
    add 'POST /cancel HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n4\r\nid=a\r\n0\r\n\r\n'
    ;;
  rules)
    add '@dir,open:delay=1.5ms:jitter=2us:p=.5:when=3..5:path=*/[a-c]?\\:*;read:hold:interruptible\n/a/../b/c1:x'
    add '@file:error=EIO:thread=io-*:when=2+\n/proc/self/fd/1/x'
    ;;
  trace)
    row() {
      echo '{"ph":"M","name":"thread_name","tid":'"$1"',"args":{"name":"w","kind":"'"$2"'","group":"io","from":0,"until":9e6}}'
    }
    for kind in worker thread main loop; do
      add '{"otherData":{"poollab":1,"origin_ns":0,"dropped":1},"traceEvents":['"$(row 1 $kind),$(row 2 queue),$(row 3 requests)"',
{"ph":"X","name":"sum","tid":1,"ts":0,"dur":1e6,"args":{"detail":"a/中","outcome":"cancelled","answered":5e5}},
{"ph":"X","name":"sum","tid":1,"ts":1e6,"dur":1e6,"args":{"detail":"b","outcome":"unfinished"}},
{"ph":"b","name":"sum","tid":2,"ts":0,"id":1,"args":{"detail":"b"}},{"ph":"e","id":1,"ts":1e6},
{"ph":"b","name":"ping","tid":3,"ts":9,"id":2,"args":{"detail":""}},{"ph":"e","id":2,"ts":99}]}'
    done
    ;;
esac
