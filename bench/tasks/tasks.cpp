// Task pools against std::priority_queue and a plain loop. All are built with link-time
// optimisation, so that hooks can be inlined.
#include <memory>
#include <queue>

#include "jobs.h"
#include "peers.hpp"

namespace {

uint64_t work_done;

void run(const Job &job) {
    work_done = work_done * 31 + job.value;
}

void tick(Timer &timer, bool &done, float dt) {
    timer.left -= dt;
    if (timer.left <= 0) {
        done = true;
    }
}

std::vector<int32_t> priorities(size_t count, bool distinct) {
    std::vector<int32_t> all(count);
    bench::Random random;
    for (size_t i = 0; i < count; i++) {
        all[i] = static_cast<int32_t>(distinct ? i : i % 8);
        std::swap(all[i], all[random.below(static_cast<uint32_t>(i + 1))]);
    }
    return all;
}

struct Pool {
    JobTasks tasks;
    Pool() {
        bench::require(job_tasks_init(&tasks, nullptr) == GF_OK, "init");
    }
    ~Pool() {
        job_tasks_destroy(&tasks);
    }
};

// The least that does the same job: ties start in order of arrival, and the payload rides along.
struct Entry {
    int32_t priority;
    uint32_t serial;
    Job job;
    bool operator<(const Entry &other) const {
        return priority != other.priority ? priority < other.priority : serial > other.serial;
    }
};

void compare_queues(size_t count, bool distinct) {
    std::vector<int32_t> all = priorities(count, distinct);
    Pool pool;
    std::priority_queue<Entry> queue;
    uint64_t ours = 0, theirs = 0;
    auto with_tasks = [&] {
        work_done = 0;
        for (uint32_t i = 0; i < count; i++) {
            job_tasks_add(&pool.tasks, all[i], 0)->data.value = i;
        }
        job_tasks_update(&pool.tasks, 0, 0);
        ours = work_done;
    };
    auto with_queue = [&] {
        work_done = 0;
        for (uint32_t i = 0; i < count; i++) {
            queue.push({all[i], i, {i}});
        }
        for (; !queue.empty(); queue.pop()) {
            run(queue.top().job);
        }
        theirs = work_done;
    };
    std::string name = std::string("tasks ") + (count == 100000 ? "100k" : "1M") +
                       (distinct ? ", all distinct" : ", 8 priorities");
    bench::race(name, static_cast<double>(count), count == 100000 ? 30 : 4,
                {{"tasks", with_tasks}, {"std::priority_queue", with_queue}});
    bench::require(ours == theirs, "both run the jobs in one order");
}

// Cancels 1,000 tasks from anywhere in the queue; the untimed step adds them again.
bench::Contestant cancelling(const char *name, size_t waiting, bool distinct) {
    auto pool = std::make_shared<Pool>();
    auto victims = std::make_shared<std::vector<std::pair<int32_t, JobTaskHandle>>>();
    std::vector<int32_t> all = priorities(waiting, distinct);
    for (size_t i = 0; i < waiting; i++) {
        JobTaskHandle handle = job_tasks_add(&pool->tasks, all[i], 0)->handle;
        if (i % (waiting / 1000) == 0) {
            victims->push_back({all[i], handle});
        }
    }
    return {name,
            [=] {
                for (auto &victim : *victims) {
                    bench::require(job_tasks_remove(&pool->tasks, victim.second), "remove");
                }
            },
            [=] {
                for (auto &[priority, handle] : *victims) {
                    if (!job_tasks_resolve(&pool->tasks, handle)) {
                        handle = job_tasks_add(&pool->tasks, priority, 0)->handle;
                    }
                }
            }};
}

void compare_updates() {
    constexpr size_t COUNT = 10000;
    constexpr int TICKS = 50;
    TimerTasks timers;
    GfTasksConfig config = {};
    config.capacity = COUNT;
    bench::require(timer_tasks_init(&timers, &config) == GF_OK, "init");
    struct Plain {
        Timer timer;
        bool done;
    };
    std::vector<Plain> array(COUNT, {{1e9f}, false});
    for (size_t i = 0; i < COUNT; i++) {
        timer_tasks_add(&timers, 0, 0)->data.left = 1e9f;
    }
    timer_tasks_update(&timers, 0, 0);
    auto with_tasks = [&] {
        for (int i = 0; i < TICKS; i++) {
            timer_tasks_update(&timers, 0.01f, 0.01f);
            bench::touch(&timers);
        }
    };
    auto with_loop = [&] {
        for (int i = 0; i < TICKS; i++) {
            for (Plain &each : array) {
                if (!each.done) {
                    tick(each.timer, each.done, 0.01f);
                }
            }
            bench::touch(array.data());
        }
    };
    std::vector<TimerTask> whole_tasks(COUNT);
    for (TimerTask &task : whole_tasks) {
        task.data.left = 1e9f;
    }
    auto with_whole_tasks = [&] {
        for (int i = 0; i < TICKS; i++) {
            for (TimerTask &task : whole_tasks) {
                if (!task.done) {
                    tick(task.data, task.done, 0.01f);
                }
            }
            bench::touch(whole_tasks.data());
        }
    };
    bench::race(
        "update 10k agents", COUNT * TICKS, 100,
        {{"tasks", with_tasks}, {"array", with_loop}, {"array of whole tasks", with_whole_tasks}});
    bench::require(timer_tasks_counts(&timers).working_agents == COUNT, "every agent works");
    timer_tasks_destroy(&timers);
}

constexpr int CHORES_PER_TICK = 4;
int chores_left;

// Each tick takes on a few chores and does as many, while `held` others wait behind them: for a
// later time, or for the budget.
bench::Contestant ticking(const char *name, size_t held, bool delayed) {
    std::shared_ptr<ChoreTasks> pool(new ChoreTasks, [](ChoreTasks *tasks) {
        chore_tasks_destroy(tasks);
        delete tasks;
    });
    bench::require(chore_tasks_init(pool.get(), nullptr) == GF_OK, "init");
    for (int32_t each : priorities(held, true)) {
        bench::require(delayed ? chore_tasks_add_delayed(pool.get(), 1e6f + each, 0, 0)
                               : chore_tasks_add(pool.get(), 0, 0),
                       "add");
    }
    return {name, [=] {
                // Enough ticks for the longest queue to go round, so that its upkeep is counted.
                for (int tick = 0; tick < 100000; tick++) {
                    for (int i = 0; i < CHORES_PER_TICK; i++) {
                        delayed ? chore_tasks_add_delayed(pool.get(), 0.01f, 0, 0)
                                : chore_tasks_add(pool.get(), 0, 0);
                    }
                    chores_left = CHORES_PER_TICK;
                    chore_tasks_update(pool.get(), 0.01f, 0.01f);
                }
                GfTaskCounts counts = chore_tasks_counts(pool.get());
                bench::require(counts.waiting_tasks + counts.delayed_tasks == held, "all are held");
            }};
}

} // namespace

GfStart chore_agent_start(ChoreAgent *, ChoreTask *) {
    return chores_left-- > 0 ? GF_START_DONE : GF_START_STOP;
}

void chore_agent_update(ChoreAgent *, ChoreTask *, float, float) {
}

GfStart job_agent_start(JobAgent *, JobTask *task) {
    run(task->data);
    return GF_START_DONE;
}

void job_agent_update(JobAgent *, JobTask *, float, float) {
}

GfStart timer_agent_start(TimerAgent *, TimerTask *) {
    return GF_START_RESUME;
}

void timer_agent_update(TimerAgent *, TimerTask *task, float dt, float) {
    tick(task->data, task->done, dt);
}

int main() {
    for (size_t count : {100000, 1000000}) {
        compare_queues(count, false);
        compare_queues(count, true);
    }
    for (bool distinct : {false, true}) {
        std::string name = distinct ? "cancel, all distinct" : "cancel, 8 priorities";
        if (bench::wanted(name)) {
            bench::race(name, 1000, 30,
                        {cancelling("10k waiting", 10000, distinct),
                         cancelling("100k waiting", 100000, distinct),
                         cancelling("1M waiting", 1000000, distinct)});
        }
    }
    for (bool delayed : {false, true}) {
        std::string name = delayed ? "tick, delayed tasks" : "tick, stopped tasks";
        if (bench::wanted(name)) {
            bench::race(name, 100000, 10,
                        {ticking("1k held", 1000, delayed), ticking("100k held", 100000, delayed)});
        }
    }
    compare_updates();
}
