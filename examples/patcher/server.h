/* Stands in for a game's update server: a slow HTTP server on loopback, for POSIX systems. */
#ifndef SERVER_H
#define SERVER_H

#include <pthread.h>
#include <stdbool.h>

typedef struct Server {
    const char *folder;
    int port;
    int listener;
    pthread_t thread;
} Server;

/* Serves each file of the folder as /NAME, and their names, one a line, as /. */
bool server_start(Server *server, const char *folder);
void server_stop(Server *server);

#endif
