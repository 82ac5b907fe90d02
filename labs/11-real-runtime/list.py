"""python3 list.py COUNT WORKERS lists the directory "slow" COUNT times at once."""

import asyncio
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor


async def list_once(start: float) -> float:
    await asyncio.to_thread(os.listdir, "slow")
    return time.monotonic() - start


async def main(count: int, workers: int) -> None:
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(workers))
    start = time.monotonic()
    times = await asyncio.gather(*(list_once(start) for _ in range(count)))
    print("finished after", *(f"{seconds:.2f}" for seconds in times), "s")


asyncio.run(main(int(sys.argv[1]), int(sys.argv[2])))
