// Two threads: each on its own objects, and one handing objects to the other.
#include <atomic>
#include <thread>

#include "contestants.hpp"

namespace {

constexpr size_t BATCH = 64;
constexpr size_t OPERATIONS = 16000 * BATCH;

struct Front {
    SharedLocal local;
    explicit Front(SharedPool *pool) {
        shared_local_init(&local, pool);
    }
    ~Front() {
        shared_local_flush(&local);
    }
    using Ref = Shared *;
    Ref acquire() {
        return shared_local_acquire(&local);
    }
    void release(Ref object) {
        shared_local_release(&local, object);
    }
};

// No allocator at all: only the one atomic step that settles a race between two releases.
struct AtomicStepAlone {
    struct Slot {
        uint32_t generation;
        int32_t hits;
    };
    using Ref = Slot *;
    Slot slots[BATCH] = {};
    size_t next = 0;
    explicit AtomicStepAlone(std::nullptr_t) {
    }
    Ref acquire() {
        return &slots[next++ % BATCH];
    }
    void release(Ref slot) {
        gfi_atomic_replace(&slot->generation, slot->generation, slot->generation + 1);
    }
};

template <class Pool> void fill(Pool &pool, typename Pool::Ref *batch) {
    for (size_t i = 0; i < BATCH; i++) {
        batch[i] = pool.acquire();
        batch[i]->hits = 1;
        bench::touch(batch[i]);
    }
}

template <class Pool> void drain(Pool &pool, typename Pool::Ref *batch) {
    for (size_t i = 0; i < BATCH; i++) {
        pool.release(batch[i]);
        bench::touch(&pool);
    }
}

template <class Pool, class Source> std::function<void()> own_objects(Source source) {
    return [source] {
        auto work = [source] {
            Pool pool(source);
            typename Pool::Ref batch[BATCH];
            for (size_t done = 0; done < OPERATIONS; done += BATCH) {
                fill(pool, batch);
                drain(pool, batch);
            }
        };
        std::thread other(work);
        work();
        other.join();
    };
}

template <class Pool, class Source> std::function<void()> producer_to_consumer(Source source) {
    return [source] {
        constexpr size_t RING = 16;
        alignas(64) typename Pool::Ref ring[RING][BATCH];
        alignas(64) std::atomic<size_t> produced = 0;
        alignas(64) std::atomic<size_t> consumed = 0;
        std::thread consumer([&] {
            Pool pool(source);
            for (size_t at = 0; at < OPERATIONS / BATCH; at++) {
                while (produced.load(std::memory_order_acquire) == at) {
                    std::this_thread::yield();
                }
                for (auto *object : ring[at % RING]) {
                    bench::require(object->hits == 1, "the consumer sees what was written");
                }
                drain(pool, ring[at % RING]);
                consumed.store(at + 1, std::memory_order_release);
            }
        });
        Pool pool(source);
        for (size_t at = 0; at < OPERATIONS / BATCH; at++) {
            while (at - consumed.load(std::memory_order_acquire) == RING) {
                std::this_thread::yield();
            }
            fill(pool, ring[at % RING]);
            produced.store(at + 1, std::memory_order_release);
        }
        consumer.join();
    };
}

} // namespace

int main() {
    SharedPool pool, grown;
    GfPoolConfig config = with_capacity(4096);
    bench::require(shared_pool_init(&pool, &config) == GF_OK, "init");
    bench::require(shared_pool_init(&grown, nullptr) == GF_OK, "init");
    for (int i = 0; i < 1000; i++) { // So that the threads get slots of a later block.
        shared_acquire(&grown);
    }
    std::vector<bench::Contestant> own = {
        {"threads", own_objects<Front>(&pool)},
        {"threads, grown", own_objects<Front>(&grown)},
        {"atomic step alone", own_objects<AtomicStepAlone>(nullptr)}};
    std::vector<bench::Contestant> handed = {
        {"threads", producer_to_consumer<Front>(&pool)},
        {"threads, grown", producer_to_consumer<Front>(&grown)}};
    for (bench::Malloc heap : bench::installed_mallocs()) {
        own.push_back({heap.name, own_objects<Heap>(heap)});
        handed.push_back({heap.name, producer_to_consumer<Heap>(heap)});
    }
    bench::race("two threads, own objects", OPERATIONS, 30, own);
    bench::race("two threads, producer to consumer", OPERATIONS, 20, handed);
    shared_pool_destroy(&pool);
    shared_pool_destroy(&grown);
}
