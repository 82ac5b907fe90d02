// Opens a file through io_uring, and says how that went.
#include <liburing.h>

#include <cstdio>
#include <cstring>

int main(int argc, char** argv) {
  io_uring ring{};
  if (argc != 2 || io_uring_queue_init(1, &ring, 0) != 0) return 2;
  io_uring_prep_openat(io_uring_get_sqe(&ring), AT_FDCWD, argv[1], O_RDONLY, 0);
  io_uring_cqe* done = nullptr;
  if (io_uring_submit(&ring) != 1 || io_uring_wait_cqe(&ring, &done) != 0) return 2;
  std::printf("ring_opener: %s\n", done->res >= 0 ? "opened" : std::strerror(-done->res));
}
