#include "gf_thread.h"

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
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
    thread->native = (void *)_beginthreadex(NULL, 0, gfi_thread_main, thread, 0, NULL);
    return thread->native != NULL;
}

void gfi_thread_join(GfiThread *thread) {
    WaitForSingleObject(thread->native, INFINITE);
    CloseHandle(thread->native);
}

#else

bool gfi_mutex_init(GfiMutex *mutex) {
    return pthread_mutex_init(&mutex->native, NULL) == 0;
}

void gfi_mutex_destroy(GfiMutex *mutex) {
    pthread_mutex_destroy(&mutex->native);
}

void gfi_mutex_lock(GfiMutex *mutex) {
    pthread_mutex_lock(&mutex->native);
}

void gfi_mutex_unlock(GfiMutex *mutex) {
    pthread_mutex_unlock(&mutex->native);
}

bool gfi_condition_init(GfiCondition *condition) {
    return pthread_cond_init(&condition->native, NULL) == 0;
}

void gfi_condition_destroy(GfiCondition *condition) {
    pthread_cond_destroy(&condition->native);
}

void gfi_condition_wait(GfiCondition *condition, GfiMutex *mutex) {
    pthread_cond_wait(&condition->native, &mutex->native);
}

void gfi_condition_wake_one(GfiCondition *condition) {
    pthread_cond_signal(&condition->native);
}

void gfi_condition_wake_all(GfiCondition *condition) {
    pthread_cond_broadcast(&condition->native);
}

static void *gfi_thread_main(void *argument) {
    GfiThread *thread = argument;
    thread->run(thread->argument);
    return NULL;
}

bool gfi_thread_start(GfiThread *thread, void (*run)(void *argument), void *argument) {
    thread->run = run;
    thread->argument = argument;
    return pthread_create(&thread->native, NULL, gfi_thread_main, thread) == 0;
}

void gfi_thread_join(GfiThread *thread) {
    pthread_join(thread->native, NULL);
}

#endif
