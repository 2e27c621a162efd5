/* Stands in for a game's update server: a slow HTTP server on loopback, for POSIX systems. */
#ifndef SERVER_H
#define SERVER_H

#include <pthread.h>
#include <stdbool.h>

#define SERVER_TOKEN "example"

typedef struct Server {
    const char *folder;
    int port;
    int listener;
    pthread_t thread;
    bool was_busy;
} Server;

/* GET / lists the folder's files, with "NAME SIZE SHA256" on each line. With the token, GET /NAME
 * gives a file and PUT /receipt is accepted. The first request for a file gets status 503. */
bool server_start(Server *server, const char *folder);
void server_stop(Server *server);

#endif
