#define _POSIX_C_SOURCE 200809L
#include "server.h"

#include <arpa/inet.h>
#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "patcher.h"

/* Returns a file's bytes for the caller to free, or NULL. */
static char *read_file(const Server *server, const char *name, size_t *size) {
    char path[1024];
    struct stat status;
    snprintf(path, sizeof path, "%s/%s", server->folder, name);
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL;
    if (!file) {
        return NULL;
    }
    char *data = malloc((size_t)status.st_size + 1);
    *size = data ? fread(data, 1, (size_t)status.st_size, file) : 0;
    fclose(file);
    return data;
}

static void send_index(const Server *server, FILE *out) {
    DIR *folder = opendir(server->folder);
    fprintf(out, "HTTP/1.0 %s\r\n\r\n", folder ? "200 OK" : "500 No Folder");
    if (folder) {
        for (const struct dirent *entry; (entry = readdir(folder)) != NULL;) {
            size_t size = 0;
            char *data = entry->d_name[0] == '.' ? NULL : read_file(server, entry->d_name, &size);
            if (data) {
                fprintf(out, "%s %zu %s\n", entry->d_name, size, gf_sha256(data, size).hex);
            }
            free(data);
        }
        closedir(folder);
    }
}

static void send_file(const Server *server, FILE *out, const char *name) {
    enum { PIECE = 32 };
    size_t size = 0;
    char *data = read_file(server, name, &size);
    fprintf(out, "HTTP/1.0 %s\r\nContent-Length: %zu\r\n\r\n", data ? "200 OK" : "404 Not Found",
            size);
    for (size_t at = 0; at < size; at += PIECE) {
        fwrite(data + at, 1, size - at < PIECE ? size - at : PIECE, out);
        fflush(out);
        nanosleep(&(struct timespec){0, 20000000}, NULL); /* So that there is progress to see. */
    }
    free(data);
}

static void respond(Server *server, const char *request, FILE *out) {
    char name[256];
    if (strstr(request, "GET / ") == request) {
        send_index(server, out);
    } else if (!strstr(request, "\r\nAuthorization: Bearer " SERVER_TOKEN "\r\n")) {
        fprintf(out, "HTTP/1.0 403 Forbidden\r\n\r\n");
    } else if (strstr(request, "PUT /receipt ") == request) {
        fprintf(out, "HTTP/1.0 204 No Content\r\n\r\n");
    } else if (sscanf(request, "GET /%255[^ /]", name) != 1) {
        fprintf(out, "HTTP/1.0 400 Bad Request\r\n\r\n");
    } else if (!server->was_busy) {
        server->was_busy = true;
        fprintf(out, "HTTP/1.0 503 Service Unavailable\r\nRetry-After: 1\r\n\r\n");
    } else {
        send_file(server, out, name);
    }
}

static bool is_whole(const char *request) {
    const char *end = strstr(request, "\r\n\r\n"), *length = strstr(request, "Content-Length:");
    return end && (!length || strlen(end + 4) >= strtoul(strchr(length, ':') + 1, NULL, 10));
}

/* Returns false if the client asked for nothing, which is the sign to stop. */
static bool answer(Server *server, int client) {
    char request[4096] = "";
    size_t size = 0;
    for (ssize_t count = 1; count > 0 && !is_whole(request);) {
        count = read(client, request + size, sizeof request - 1 - size);
        size += count > 0 ? (size_t)count : 0;
    }
    FILE *out = fdopen(client, "w");
    if (!out) {
        close(client);
        return false;
    }
    if (size > 0) {
        respond(server, request, out);
    }
    fclose(out);
    return size > 0;
}

static void *serve(void *argument) {
    Server *server = argument;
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
