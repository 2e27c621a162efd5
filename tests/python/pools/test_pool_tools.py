"""Pools as compilers, sanitizers and profilers see them, and their examples."""

import re

import pytest

from harness import (
    C_COMPILERS,
    CC,
    CXX_COMPILERS,
    ROOT,
    WARNINGS,
    build,
    check,
    generate,
    run,
    write,
)

SETTINGS = {
    "stable": "",
    "compact": 'layout = "compact"',
    "soa": 'layout = "soa"',
    "threads": "threads = true",
}
BULLET = '[type.Bullet.fields]\nid = "i64"\ndamage = "i64"\n'
EVERY_KIND = (
    BULLET
    + """
[type.Mine.fields]
id = "i64"
[type.Spark.fields]
id = "i64"
[type.Letter]
[type.Enemy]
[type.Buff]
[pool.Bullet]
[pool.Mine]
layout = "compact"
[pool.Spark]
layout = "soa"
[pool.Letter]
threads = true
[cache.Enemy]
"""
)
COMPILERS = [[name, "-std=c11", "-xc"] for name in C_COMPILERS] + [
    [name, "-std=c++17", "-xc++"] for name in CXX_COMPILERS
]


def generate_bullets(folder, layout):
    return generate(folder, f"{BULLET}[pool.Bullet]\n{SETTINGS[layout]}")


@pytest.mark.parametrize("compiler", COMPILERS, ids=lambda command: command[0])
def test_mixing_types_is_a_diagnostic(tmp_path, compiler):
    generated = generate(tmp_path, EVERY_KIND + "[task.Buff]")
    calls = [
        ("bullet_release(&pools->bullet, {})", "bullet", "mine"),
        ("bullet_handle(&pools->bullet, {})", "bullet", "mine"),
        ("bullet_acquire(&pools->{})", "bullet", "mine"),
        ("bullet_resolve(&pools->bullet, {}_id)", "bullet", "mine"),
        ("spark_release_handle(&pools->spark, {}_id)", "spark", "mine"),
        ("game_pools_release(pools, {})", "mine", "enemy"),
        ("game_pools_acquire(pools, {})", "Spark", "Enemy"),
        ("enemy_cache_put(cache, {})", "enemy", "bullet"),
        ("buff_tasks_remove(tasks, {}_id)", "buff", "bullet"),
        ("BULLET_EACH(each, &pools->{}) {{}}", "bullet", "mine"),
        ("BULLET_EACH_AFTER(each, {}, &pools->bullet) {{}}", "bullet", "mine"),
    ]
    head = """#include "game.h"
        extern GamePools *pools; extern EnemyCache *cache; extern BuffTasks *tasks;
        extern Bullet *bullet; extern Mine *mine; extern Enemy *enemy;
        extern BuffTaskHandle buff_id;
        extern BulletHandle bullet_id; extern MineHandle mine_id; extern SparkHandle spark_id;
    """

    def diagnostics(column):
        functions = [
            f'#line 1 "call{i}"\nvoid call{i}(void) {{ {call[0].format(call[column])}; }}\n'
            for i, call in enumerate(calls)
        ]
        command = [*compiler, "-fsyntax-only", f"-I{generated}", "-"]
        return run(command, input=head + "".join(functions)).stderr

    assert diagnostics(1) == ""
    assert set(re.findall(r"call(\d+):1:", diagnostics(2))) == set(map(str, range(len(calls))))


@pytest.mark.parametrize("compiler", CXX_COMPILERS)
def test_pools_work_from_cpp(tmp_path, compiler):
    generated = generate(tmp_path, EVERY_KIND)
    main = """
        #include <cassert>
        #include "game.h"
        int main() {
            GamePools pools;
            assert(game_pools_init(&pools, nullptr) == GF_OK);
            for (int id = 1; id <= 4; id++) {
                game_pools_acquire(&pools, Bullet)->id = id;
                game_pools_acquire(&pools, Mine)->id = 10 * id;
            }
            SparkHandle spark = game_pools_acquire(&pools, Spark);
            assert(game_pools_release(&pools, spark) == GF_OK);
            assert(game_pools_release(&pools, game_pools_acquire(&pools, Letter)) == GF_OK);
            int64_t sum = 0;
            BULLET_EACH(bullet, &pools.bullet) {
                MINE_EACH(mine, &pools.mine) {
                    sum += bullet->id * mine->id;
                    assert(game_pools_release(&pools, mine_handle(&pools.mine, mine)) == GF_OK);
                    break;
                }
                assert(game_pools_release(&pools, bullet) == GF_OK);
            }
            assert(sum == 300);
            GfNamedPoolStats rows[GAME_POOL_COUNT];
            assert(game_pools_stats(&pools, rows, GAME_POOL_COUNT) == 4);
            for (const GfNamedPoolStats &row : rows) {
                assert(row.stats.live == 0 && row.stats.released > 0);
            }
            game_pools_destroy(&pools);
        }
    """
    check([CC, "-std=c11", "-c", *generated.glob("*.c")], cwd=tmp_path)
    sources = [write(tmp_path / "main.cpp", main), *tmp_path.glob("*.o")]
    flags = ["-std=c++17", *WARNINGS, f"-I{generated}", "-pthread"]
    check([compiler, *flags, *sources, "-o", tmp_path / "program"])
    check([tmp_path / "program"])


@pytest.mark.parametrize("layout", SETTINGS)
def test_asan_reports_a_use_after_release_at_its_line(tmp_path, layout):
    main = """
        #include "game.h"
        int main(int argc, char **argv) {
            BulletPool pool;
            bullet_pool_init(&pool, NULL);
        #if IS_SOA
            BulletHandle handle = bullet_acquire(&pool);
            volatile int64_t *damage = bullet_columns(&pool).damage;
        #else
            BulletHandle handle = bullet_handle(&pool, bullet_acquire(&pool));
            volatile int64_t *damage = &bullet_resolve(&pool, handle)->damage;
        #endif
            if (argc > 1) {
                argv[1][0] == 'c' ? bullet_pool_clear(&pool) : bullet_release_handle(&pool, handle);
            }
        #line 100
            *damage = 1;
            bullet_pool_destroy(&pool);
        }
    """
    flags = ["-pthread", f"-DIS_SOA={int(layout == 'soa')}"]
    program = build(generate_bullets(tmp_path, layout), main, *flags)
    check([program])
    for ending in ("release", "clear"):
        report = run([program, ending]).stderr
        assert "use-after-poison" in report
        assert re.search(r"#0 .* in main .*main\.c:100\b", report), report


@pytest.mark.parametrize(
    ("layout", "size"),
    [("stable", 2), ("stable", 16), ("compact", 16), ("threads", 16), ("cache", 16)],
)
def test_no_write_to_a_released_object_does_harm(tmp_path, layout, size):
    main = """
        #include <assert.h>
        #include "game.h"
        enum { MANY = 100 };
        #if IS_CACHE
        static BulletCache owner;
        #define ACQUIRE(i) bullet_cache_get(&owner, i % 2 ? "odd" : "even")
        #define RELEASE(bullet) bullet_cache_put(&owner, bullet)
        #else
        static BulletPool owner;
        #define ACQUIRE(i) bullet_acquire(&owner)
        #define RELEASE(bullet) bullet_release(&owner, bullet)
        #endif
        int main(void) {
        #if IS_CACHE
            bullet_cache_init(&owner, &(GfCacheConfig){.capacity = 8, .max_idle = 10});
            bullet_cache_add(&owner, "odd", NULL);
            bullet_cache_add(&owner, "even", &(BulletCacheDesc){.expire_seconds = 1});
        #else
            bullet_pool_init(&owner, &(GfPoolConfig){.capacity = 8});
        #endif
            Bullet *live = ACQUIRE(0), *all[MANY];
            unsigned char junk[3][16] = {{0}};
            memset(junk[1], 0xFF, sizeof junk[1]);
            memcpy(junk[2], &live, sizeof live);
            for (int round = 0; round < 4; round++) {
                size_t visits = 0;
                for (int i = 0; i < MANY; i++) {
                    all[i] = ACQUIRE(i);
                    assert(all[i] && all[i] != live && all[i]->bytes[0] == 0);
                }
                BULLET_EACH(bullet, &owner) {
                    visits++;
                }
                assert(visits == MANY + 1);
                for (int i = 0; i < MANY; i++) {
                    assert(RELEASE(all[i]) == GF_OK); /* So none was lent twice. */
                    memcpy(all[i], junk[round % 3], sizeof *all[i]);
                }
            }
        }
    """
    table = "[cache.Bullet]" if layout == "cache" else f"[pool.Bullet]\n{SETTINGS[layout]}"
    generated = generate(tmp_path, f'[type.Bullet.fields]\nbytes = "u8[{size}]"\n{table}')
    flags = ["-pthread", "-DGF_NO_POISON", f"-DIS_CACHE={int(layout == 'cache')}"]
    done = run([build(generated, main, *flags)])
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("compiler", C_COMPILERS)
def test_a_cache_checks_times_under_fast_math(tmp_path, compiler):
    main = """
        #include <assert.h>
        #include "game.h"
        static int reports;
        static void count(void *context, GfResult code, const char *message) {
            (void)context, (void)message;
            reports += code == GF_ERR_INVALID_ARGUMENT;
        }
        static float from_bits(uint32_t bits) {
            volatile uint32_t hidden = bits;
            float seconds;
            memcpy(&seconds, &(uint32_t){hidden}, sizeof seconds);
            return seconds;
        }
        int main(void) {
            const uint32_t infinity = 0x7F800000, minus_zero = 0x80000000;
            const uint32_t bad[] = {0x7FC00000, 0xFFC00000, 0x7F800001, 0xFF800000, 0xBF800000};
            EnemyCache cache;
            enemy_cache_init(&cache, &(GfCacheConfig){.report = count});
            EnemyCacheDesc desc = {.prewarm = 4};
            for (int i = 0; i < 5; i++) {
                enemy_cache_update(&cache, from_bits(bad[i]));
                desc.expire_seconds = from_bits(bad[i]);
                assert(enemy_cache_add(&cache, "bad", &desc) == GF_ERR_INVALID_ARGUMENT);
            }
            enemy_cache_update(&cache, from_bits(infinity));
            enemy_cache_update(&cache, from_bits(minus_zero));
            desc.expire_seconds = from_bits(infinity);
            enemy_cache_add(&cache, "lasting", &desc);
            desc.expire_seconds = 10;
            enemy_cache_add(&cache, "brief", &desc);
            enemy_cache_update(&cache, 0.016f);
            assert(reports == 11 && enemy_cache_stats(&cache, NULL).idle == 8);
            enemy_cache_update(&cache, 1e30f);
            assert(enemy_cache_stats(&cache, "brief").idle == 0);
            assert(enemy_cache_stats(&cache, "lasting").idle == 4);
            enemy_cache_destroy(&cache);
        }
    """
    generated = generate(tmp_path, "[type.Enemy]\n[cache.Enemy]")
    sources = [write(tmp_path / "main.c", main), *generated.glob("*.c")]
    flags = ["-std=c11", "-O2", "-ffast-math"]
    check([compiler, *flags, f"-I{generated}", *sources, "-o", tmp_path / "program"])
    check([tmp_path / "program"])


def test_a_destroy_ends_a_loop_though_the_clock_stands_still(tmp_path):
    main = """
        #include <time.h>
        #include "game.h"
        int still_clock(struct timespec *now, int base) {
            *now = (struct timespec){0};
            return base;
        }
        static _Alignas(64) char memory[1 << 16];
        static void *take(void *used, size_t size, size_t align) {
            (void)align;
            *(size_t *)used += (size + 63) / 64 * 64;
            return memory + sizeof memory - *(size_t *)used;
        }
        int main(void) {
            BulletPool pool;
            Bullet *all[10];
            size_t used = 0, visits = 0;
            GfPoolConfig config = {.allocator = {take, NULL, &used}};
            bullet_pool_init(&pool, &config);
            bullet_acquire_many(&pool, all, 10);
            BULLET_EACH(bullet, &pool) {
                visits++;
                bullet_pool_destroy(&pool);
                used = 0; /* The new pool gets the same addresses. */
                bullet_pool_init(&pool, &config);
            }
            return visits != 1;
        }
    """
    elsewhere = ["-U__linux__", "-Dtimespec_get=still_clock"]
    check([build(generate_bullets(tmp_path, "stable"), main, *elsewhere)])


def test_a_profiler_sees_one_release_for_each_acquire(tmp_path):
    header = """
        #include <stdio.h>
        #define GF_TRACE_ACQUIRE(object, size, name) \\
            printf("+ %s %p %zu\\n", name, (void *)(object), (size_t)(size))
        #define GF_TRACE_RELEASE(object, name) printf("- %s %p\\n", name, (void *)(object))
    """
    main = """
        #include "game.h"
        void ship_on_release(Ship *ship, void *context) { (void)ship, (void)context; }
        GfStart buff_agent_start(BuffAgent *agent, BuffTask *task) {
            (void)agent;
            return task->priority % 2 ? GF_START_DONE : GF_START_RESUME;
        }
        void buff_agent_update(BuffAgent *agent, BuffTask *task, float dt, float real_dt) {
            (void)agent, (void)dt, (void)real_dt;
            task->done = true;
        }
        #define USE(Type) game_pools_release(&pools, game_pools_acquire(&pools, Type)); \\
                          game_pools_acquire(&pools, Type)
        int main(void) {
            GamePools pools;
            EnemyCache cache;
            BuffTasks tasks;
            LetterLocal local;
            game_pools_init(&pools, &(GfPoolConfig){.capacity = 2});
            enemy_cache_init(&cache, NULL);
            buff_tasks_init(&tasks, NULL);
            letter_local_init(&local, &pools.letter);
            enemy_cache_add(&cache, "orc", &(EnemyCacheDesc){.prewarm = 3});
            for (int i = 0; i < 10; i++) {
                USE(Bullet); USE(Mine); USE(Letter); USE(Ship); USE(Spark);
                letter_local_release(&local, letter_local_acquire(&local));
                letter_local_flush(&local);
                enemy_cache_put(&cache, enemy_cache_get(&cache, "orc"));
                enemy_cache_get(&cache, "orc");
                buff_tasks_add(&tasks, i, 0);
                buff_tasks_update(&tasks, 0, 0);
                if (i == 5) {
                    game_pools_clear(&pools);
                }
            }
            buff_tasks_destroy(&tasks);
            enemy_cache_destroy(&cache);
            game_pools_destroy(&pools);
        }
    """
    write(tmp_path / "trace.h", header)
    extra = '[task.Buff]\n[type.Ship]\n[pool.Ship]\nhooks = ["release"]'
    generated = generate(tmp_path, EVERY_KIND + extra)
    output = check([build(generated, main, "-pthread", '-DGF_TRACE_HEADER="trace.h"')])
    live, acquired = {}, {}
    for sign, name, address, *size in map(str.split, output.splitlines()):
        if sign == "+":
            assert address not in live and (name != "Bullet" or size == ["16"])
            live[address] = name
            acquired[name] = acquired.get(name, 0) + 1
        else:
            assert live.pop(address) == name
    assert not live
    twice_a_round = dict.fromkeys(["Bullet", "Mine", "Ship", "Enemy"], 20)
    assert acquired == {"Letter": 30, "BuffTask": 10, **twice_a_round}


@pytest.mark.parametrize(
    ("layout", "engine"),
    [
        ("stable", "stable slab block_map cursor"),
        ("compact", "compact slab block_map cursor"),
        ("soa", "soa"),
        ("threads", "shared chunks thread slab block_map cursor"),
    ],
)
def test_a_pool_brings_only_its_own_runtime(tmp_path, layout, engine):
    runtime = {path.stem for path in generate_bullets(tmp_path, layout).glob("gf_*")}
    assert runtime == {f"gf_{name}" for name in f"core values pool {engine}".split()}


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("caches", ["cave: 2 live, 2 idle", "3 models freed", "the bat's handle is stale"]),
        ("layouts", ["Bullet: 0 live, 120 at most", "Asteroid: 40 live", "Spark: 0 live"]),
    ],
)
def test_the_example_runs(tmp_path, name, lines):
    example = ROOT / "examples" / name
    generated = generate(tmp_path, (example / "schema.toml").read_text())
    done = run([build(generated, (example / "main.c").read_text())])
    assert (done.returncode, done.stderr) == (0, "")
    for line in lines:
        assert line in done.stdout
