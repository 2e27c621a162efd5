#include "gf_libcurl.h"

#include "gf_curl.h"

const GfiHttp *gfi_libcurl(void) {
    return &gfi_curl;
}
