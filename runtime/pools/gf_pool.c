#include "gf_pool.h"

GfiHost gfi_pool_host(const GfPoolConfig *config) {
    return config ? (GfiHost){config->allocator, config->report, config->context} : (GfiHost){0};
}

size_t gfi_pool_first_capacity(const GfPoolConfig *config, const GfiPoolType *type) {
    size_t capacity = config && config->capacity ? config->capacity : type->capacity;
    return capacity < type->limit ? capacity : type->limit;
}

GfResult gfi_pool_refuse_unready(const GfiHost *host) {
    return gfi_report(host, GF_ERR_INVALID_ARGUMENT,
                      "a pool was used before init or after destroy");
}
