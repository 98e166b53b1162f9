/* Chooses what Bough measures. In a build without Bough this compiles to
   nothing and needs no library, so a project may keep a copy of it. */

#ifndef BOUGH_H
#define BOUGH_H

#ifdef __BOUGH__

#ifdef __cplusplus
extern "C" {
#endif

#define BOUGH_DETAIL_API __attribute__((nothrow, visibility("default")))

/* The code between these two calls becomes a frame called `name`. The compiler
   resolves regions, so `name` is a string literal and both calls stand in one
   function. Leaving the function ends its regions. */
BOUGH_DETAIL_API void
bough_region_begin(const char *name) __asm__("__bough_region_begin");
BOUGH_DETAIL_API void bough_region_end(void) __asm__("__bough_region_end");

/* Nothing that any thread does between these two calls is counted or timed.
   Pauses nest. Each call takes time in proportion to the number of contexts. */
BOUGH_DETAIL_API void bough_pause(void) __asm__("__bough_pause");
BOUGH_DETAIL_API void bough_resume(void) __asm__("__bough_resume");

/* Labels all that this thread does from now on, until the next call. A null
   pointer or "" ends the label. The name is copied, so it may be a buffer that
   is used again. Only its first 120 bytes count. A process can have 256
   tags, and any further names share one. */
BOUGH_DETAIL_API void bough_tag(const char *name) __asm__("__bough_tag");

/* Copies what has been recorded so far to `path`, which every command reads.
   Returns 0 or an errno value. Safe in a signal handler. */
BOUGH_DETAIL_API int
bough_snapshot(const char *path) __asm__("__bough_snapshot");

#ifdef __cplusplus
}

/* A region that lasts as long as this local variable. */
class BoughRegion {
public:
  BOUGH_DETAIL_API explicit BoughRegion(const char *name) __asm__(
      "__bough_region_construct");
  BOUGH_DETAIL_API ~BoughRegion() __asm__("__bough_region_destruct");

private:
  BoughRegion(const BoughRegion &);
  void operator=(const BoughRegion &);
};
#endif

#undef BOUGH_DETAIL_API

#else

#define bough_region_begin(name) ((void)sizeof(name))
#define bough_region_end() ((void)0)
#define bough_tag(name) ((void)sizeof(name))
#define bough_pause() ((void)0)
#define bough_resume() ((void)0)

static __inline__ int bough_snapshot(const char *path) {
  (void)path;
  return 0;
}

#ifdef __cplusplus
class BoughRegion {
public:
  explicit BoughRegion(const char *) {}
};
#endif

#endif
#endif
