// A libevent server that checksums what it is sent over loopback, and its client.
#include <arpa/inet.h>
#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <event2/event.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>

static int rounds, listener;

static void answer(struct bufferevent *peer, void *unused) {
  char *line;
  for (size_t bytes; (line = evbuffer_readln(bufferevent_get_input(peer), &bytes, EVBUFFER_EOL_LF)); free(line))
    evbuffer_add_printf(bufferevent_get_output(peer), "%08lx\n", crc32(0, (Bytef *)line, bytes));
}

static void finish(struct bufferevent *peer, short what, void *unused) { bufferevent_free(peer); }

static void *serve(void *unused) {
  struct event_base *base = event_base_new();
  struct bufferevent *peer = bufferevent_socket_new(base, accept(listener, NULL, NULL), BEV_OPT_CLOSE_ON_FREE);
  bufferevent_setcb(peer, answer, NULL, finish, NULL);
  bufferevent_enable(peer, EV_READ);
  event_base_dispatch(base);
  return NULL;
}

int main(int argc, char **argv) {
  rounds = argc > 1 ? atoi(argv[1]) : 10000;
  struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
  socklen_t size = sizeof address;
  int client = socket(AF_INET, SOCK_STREAM, 0);
  listener = socket(AF_INET, SOCK_STREAM, 0);
  if (bind(listener, (struct sockaddr *)&address, size) || listen(listener, 1) ||
      getsockname(listener, (struct sockaddr *)&address, &size) || connect(client, (struct sockaddr *)&address, size))
    return perror("loopback"), 1;
  pthread_t server;
  pthread_create(&server, NULL, serve, NULL);
  for (int round = 0; round < rounds; round++) {
    enum { Lines = 16, AnswerBytes = 9 };
    char text[Lines * 256];
    int bytes = 0;
    for (int line = 0; line < Lines; line++) bytes += sprintf(text + bytes, "%0200d\n", round + line);
    if (write(client, text, bytes) != bytes || recv(client, text, Lines * AnswerBytes, MSG_WAITALL) <= 0) return 1;
  }
  close(client);
  pthread_join(server, NULL);
}
