// Stands in front of the functions that may block on a file, a socket or
// another process, for --with locks. Each comes with the names that
// _FORTIFY_SOURCE and _FILE_OFFSET_BITS=64 give it.

#include "rt/preload/Waiting.h"

#include <cstdio>

namespace bough::rt {
namespace {

/// Streams make their system calls inside libc, where nothing can stand in
/// front. So the stream's own functions are timed, unless its buffer serves the
/// call. The buffer's bounds are part of glibc's ABI, as `getc_unlocked` is
/// inline. They are read without the stream's lock, which at worst leaves one
/// call untimed.
class StreamCall {
public:
  StreamCall(const Call &call, void *stream)
      : call(call), stream(static_cast<FILE *>(stream)) {}

  long read(size_t bytes) const {
    return timedUnless(stream->_IO_read_ptr + bytes <= stream->_IO_read_end);
  }
  long write(size_t bytes) const {
    return timedUnless(stream->_IO_write_ptr + bytes <= stream->_IO_write_end);
  }

private:
  long timedUnless(bool isBuffered) const {
    return isBuffered ? call() : waitIn(call, abi::WaitKind::Io);
  }

  const Call &call;
  const FILE *stream;
};

size_t product(void *size, void *count) {
  return reinterpret_cast<size_t>(size) * reinterpret_cast<size_t>(count);
}

} // namespace

// NOLINTBEGIN(bugprone-macro-parentheses, readability-identifier-naming)
#define IO(symbol) BOUGH_WAITS(symbol, Io)
#define READS(symbol, stream, bytes)                                           \
  BOUGH_MEASURE(symbol, StreamCall(call, stream).read(bytes))
#define WRITES(symbol, stream, bytes)                                          \
  BOUGH_MEASURE(symbol, StreamCall(call, stream).write(bytes))

// clang-format off
IO(read) IO(__read_chk) IO(readv) IO(pread) IO(pread64) IO(__pread_chk) IO(__pread64_chk)
IO(preadv) IO(preadv64) IO(preadv2) IO(preadv64v2) IO(eventfd_read)
IO(write) IO(writev) IO(pwrite) IO(pwrite64)
IO(pwritev) IO(pwritev64) IO(pwritev2) IO(pwritev64v2) IO(eventfd_write)
IO(sendfile) IO(sendfile64) IO(splice) IO(vmsplice) IO(tee) IO(copy_file_range)
IO(fsync) IO(fdatasync) IO(sync) IO(syncfs) IO(sync_file_range) IO(msync) IO(tcdrain)
IO(open) IO(open64) IO(__open_2) IO(__open64_2) IO(creat) IO(creat64)
IO(openat) IO(openat64) IO(__openat_2) IO(__openat64_2)
IO(flock) IO(lockf) IO(lockf64) IO(fcntl) IO(fcntl64) IO(aio_suspend) IO(aio_suspend64)

IO(recv) IO(__recv_chk) IO(recvfrom) IO(__recvfrom_chk) IO(recvmsg) IO(recvmmsg)
IO(send) IO(sendto) IO(sendmsg) IO(sendmmsg) IO(accept) IO(accept4) IO(connect)
IO(getaddrinfo) IO(getnameinfo) IO(gai_suspend)
IO(poll) IO(__poll_chk) IO(ppoll) IO(__ppoll_chk) IO(select) IO(pselect)
IO(epoll_wait) IO(epoll_pwait) IO(epoll_pwait2)

IO(wait) IO(waitpid) IO(wait3) IO(wait4) IO(waitid) IO(system) IO(pclose)
IO(mq_receive) IO(mq_timedreceive) IO(mq_send) IO(mq_timedsend)
IO(msgrcv) IO(msgsnd) IO(semop) IO(semtimedop)

READS(fread, d, product(b, c)) READS(fread_unlocked, d, product(b, c))
READS(__fread_chk, e, product(c, d)) READS(__fread_unlocked_chk, e, product(c, d))
READS(getc, a, 1) READS(fgetc, a, 1) READS(getchar, stdin, 1)
READS(getc_unlocked, a, 1) READS(fgetc_unlocked, a, 1) READS(getchar_unlocked, stdin, 1)
IO(fgets) IO(fgets_unlocked) IO(__fgets_chk) IO(__fgets_unlocked_chk)
IO(getline) IO(getdelim) IO(__getdelim) IO(__uflow)
WRITES(fwrite, d, product(b, c)) WRITES(fwrite_unlocked, d, product(b, c))
WRITES(putc, b, 1) WRITES(fputc, b, 1) WRITES(putchar, stdout, 1)
WRITES(putc_unlocked, b, 1) WRITES(fputc_unlocked, b, 1) WRITES(putchar_unlocked, stdout, 1)
IO(fputs) IO(fputs_unlocked) IO(puts) IO(__overflow)
IO(fflush) IO(fflush_unlocked) IO(fopen) IO(fopen64) IO(fclose)
// clang-format on
// NOLINTEND(bugprone-macro-parentheses, readability-identifier-naming)

} // namespace bough::rt
