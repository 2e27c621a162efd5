#define _POSIX_C_SOURCE 200809L
#include "server.h"

#include <arpa/inet.h>
#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static void send_index(const Server *server, FILE *out) {
    DIR *folder = opendir(server->folder);
    fprintf(out, "HTTP/1.0 %s\r\n\r\n", folder ? "200 OK" : "500 No Folder");
    if (folder) {
        for (const struct dirent *entry; (entry = readdir(folder)) != NULL;) {
            if (entry->d_name[0] != '.') {
                fprintf(out, "%s\n", entry->d_name);
            }
        }
        closedir(folder);
    }
}

static void send_file(const Server *server, FILE *out, const char *name) {
    char path[1024], piece[32];
    struct stat status;
    snprintf(path, sizeof path, "%s/%s", server->folder, name);
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL;
    if (!file) {
        fprintf(out, "HTTP/1.0 404 Not Found\r\n\r\n");
        return;
    }
    fprintf(out, "HTTP/1.0 200 OK\r\nContent-Length: %lld\r\n\r\n", (long long)status.st_size);
    for (size_t size; (size = fread(piece, 1, sizeof piece, file)) > 0;) {
        fwrite(piece, 1, size, out);
        fflush(out);
        nanosleep(&(struct timespec){0, 20000000}, NULL); /* So that there is progress to see. */
    }
    fclose(file);
}

/* Returns false if the client asked for nothing, which is the sign to stop. */
static bool answer(const Server *server, int client) {
    char request[4096] = "", name[256] = "";
    size_t size = 0;
    for (ssize_t count = 1; count > 0 && !strstr(request, "\r\n\r\n");) {
        count = read(client, request + size, sizeof request - 1 - size);
        size += count > 0 ? (size_t)count : 0;
    }
    FILE *out = fdopen(client, "w");
    if (!out) {
        close(client);
        return false;
    }
    if (sscanf(request, "GET /%255[^ /]", name) == 1) {
        send_file(server, out, name);
    } else if (size > 0) {
        send_index(server, out);
    }
    fclose(out);
    return size > 0;
}

static void *serve(void *argument) {
    const Server *server = argument;
    for (int client; (client = accept(server->listener, NULL, NULL)) >= 0;) {
        if (!answer(server, client)) {
            break;
        }
    }
    return NULL;
}

static struct sockaddr_in loopback(int port) {
    return (struct sockaddr_in){.sin_family = AF_INET,
                                .sin_port = htons((uint16_t)port),
                                .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

bool server_start(Server *server, const char *folder) {
    struct sockaddr_in address = loopback(0);
    socklen_t size = sizeof address;
    signal(SIGPIPE, SIG_IGN);
    server->folder = folder;
    server->listener = socket(AF_INET, SOCK_STREAM, 0);
    if (bind(server->listener, (struct sockaddr *)&address, size) != 0 ||
        listen(server->listener, 16) != 0 ||
        getsockname(server->listener, (struct sockaddr *)&address, &size) != 0) {
        return false;
    }
    server->port = ntohs(address.sin_port);
    return pthread_create(&server->thread, NULL, serve, server) == 0;
}

void server_stop(Server *server) {
    struct sockaddr_in address = loopback(server->port);
    int silent = socket(AF_INET, SOCK_STREAM, 0);
    bool connected = connect(silent, (struct sockaddr *)&address, sizeof address) == 0;
    close(silent);
    if (connected) {
        pthread_join(server->thread, NULL);
    }
    close(server->listener);
}
