#include "gf_thread.h"

#ifdef _WIN32

#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <process.h>
#include <windows.h>

bool gfi_mutex_init(GfiMutex *mutex) {
    InitializeSRWLock((PSRWLOCK)&mutex->native);
    return true;
}

void gfi_mutex_destroy(GfiMutex *mutex) {
    (void)mutex;
}

void gfi_mutex_lock(GfiMutex *mutex) {
    AcquireSRWLockExclusive((PSRWLOCK)&mutex->native);
}

void gfi_mutex_unlock(GfiMutex *mutex) {
    ReleaseSRWLockExclusive((PSRWLOCK)&mutex->native);
}

bool gfi_condition_init(GfiCondition *condition) {
    InitializeConditionVariable((PCONDITION_VARIABLE)&condition->native);
    return true;
}

void gfi_condition_destroy(GfiCondition *condition) {
    (void)condition;
}

void gfi_condition_wait(GfiCondition *condition, GfiMutex *mutex) {
    SleepConditionVariableSRW((PCONDITION_VARIABLE)&condition->native, (PSRWLOCK)&mutex->native,
                              INFINITE, 0);
}

void gfi_condition_wake_one(GfiCondition *condition) {
    WakeConditionVariable((PCONDITION_VARIABLE)&condition->native);
}

void gfi_condition_wake_all(GfiCondition *condition) {
    WakeAllConditionVariable((PCONDITION_VARIABLE)&condition->native);
}

static unsigned __stdcall gfi_thread_main(void *argument) {
    GfiThread *thread = argument;
    thread->run(thread->argument);
    return 0;
}

bool gfi_thread_start(GfiThread *thread, void (*run)(void *argument), void *argument) {
    thread->run = run;
    thread->argument = argument;
    thread->native.pointer = (void *)_beginthreadex(NULL, 0, gfi_thread_main, thread, 0, NULL);
    return thread->native.pointer != NULL;
}

void gfi_thread_join(GfiThread *thread) {
    WaitForSingleObject(thread->native.pointer, INFINITE);
    CloseHandle(thread->native.pointer);
}

#else

#include <pthread.h>

#define GFI_FITS_NATIVE(type) \
    (sizeof(type) <= sizeof(GfiNative) && GFI_ALIGNOF(type) <= GFI_ALIGNOF(GfiNative))
GFI_STATIC_ASSERT(GFI_FITS_NATIVE(pthread_mutex_t) && GFI_FITS_NATIVE(pthread_cond_t) &&
                      GFI_FITS_NATIVE(pthread_t),
                  "GfiNative is too small for this system");

static pthread_mutex_t *gfi_native_mutex(GfiMutex *mutex) {
    return (pthread_mutex_t *)(void *)&mutex->native;
}

static pthread_cond_t *gfi_native_condition(GfiCondition *condition) {
    return (pthread_cond_t *)(void *)&condition->native;
}

static pthread_t *gfi_native_thread(GfiThread *thread) {
    return (pthread_t *)(void *)&thread->native;
}

bool gfi_mutex_init(GfiMutex *mutex) {
    return pthread_mutex_init(gfi_native_mutex(mutex), NULL) == 0;
}

void gfi_mutex_destroy(GfiMutex *mutex) {
    pthread_mutex_destroy(gfi_native_mutex(mutex));
}

void gfi_mutex_lock(GfiMutex *mutex) {
    pthread_mutex_lock(gfi_native_mutex(mutex));
}

void gfi_mutex_unlock(GfiMutex *mutex) {
    pthread_mutex_unlock(gfi_native_mutex(mutex));
}

bool gfi_condition_init(GfiCondition *condition) {
    return pthread_cond_init(gfi_native_condition(condition), NULL) == 0;
}

void gfi_condition_destroy(GfiCondition *condition) {
    pthread_cond_destroy(gfi_native_condition(condition));
}

void gfi_condition_wait(GfiCondition *condition, GfiMutex *mutex) {
    pthread_cond_wait(gfi_native_condition(condition), gfi_native_mutex(mutex));
}

void gfi_condition_wake_one(GfiCondition *condition) {
    pthread_cond_signal(gfi_native_condition(condition));
}

void gfi_condition_wake_all(GfiCondition *condition) {
    pthread_cond_broadcast(gfi_native_condition(condition));
}

static void *gfi_thread_main(void *argument) {
    GfiThread *thread = argument;
    thread->run(thread->argument);
    return NULL;
}

bool gfi_thread_start(GfiThread *thread, void (*run)(void *argument), void *argument) {
    thread->run = run;
    thread->argument = argument;
    return pthread_create(gfi_native_thread(thread), NULL, gfi_thread_main, thread) == 0;
}

void gfi_thread_join(GfiThread *thread) {
    pthread_join(*gfi_native_thread(thread), NULL);
}

#endif
