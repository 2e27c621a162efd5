"""Checks the pools, caches and task pools of a save, and lists their objects row by row."""

from collections.abc import Callable, Sequence
from itertools import chain

from gfgen.saves import scalars
from gfgen.saves.columns import Columns, name_text, number_texts
from gfgen.saves.entry import Entry
from gfgen.saves.nodes import Leaf, Node, constant, record, repeated, sequence

_RETIRED = 0  # The generation of a slot that is never used again. An odd one is live.
_FIRST_GENERATION = 2
_MAX_FIRST_GENERATION = 1 << 31
_SPARE_FORM = '{"slot": %d, "generation": %d}'


def _numbers(numbers: Sequence[int]) -> Node:
    return repeated(Leaf(map(str, numbers)), len(numbers))


class _Slots:
    """Each slot that a member has used is exactly one of live, free, idle and retired."""

    def __init__(self, member: Entry, idle: Sequence[int] = ()) -> None:
        self._generations = generations = member.numbers("generations", "u32")
        self._used = used = member.whole("used", most=len(generations))
        self._first = member.whole("first_generation", _FIRST_GENERATION, _MAX_FIRST_GENERATION)
        self._free = member.numbers("free", "u32")
        self._retired = [slot for slot in range(used) if generations[slot] == _RETIRED]
        self.live = member.numbers("live", "u32")
        if self._first & 1 or 1 in generations or any(each & 1 for each in generations[used:]):
            raise member.damaged("a slot has an impossible generation")
        is_listed = bytearray(used)
        for slots, is_live in (self.live, 1), (chain(self._free, idle, self._retired), 0):
            for slot in slots:
                if slot >= used or is_listed[slot] or generations[slot] & 1 != is_live:
                    kind = "live" if is_live else "free"
                    raise member.damaged(f"slot {slot} is listed twice, or is not {kind}")
                is_listed[slot] = True
        if 0 in is_listed:
            raise member.damaged(f"slot {is_listed.index(0)} is neither live nor free")

    def objects(self, slots: Sequence[int], **fields: Node) -> Node:
        """A list of the objects in these slots, each with the next value of the fields."""
        handles = (scalars.handle(slot, self._generations[slot]) for slot in slots)
        row = record({"slot": Leaf(map(str, slots)), "handle": Leaf(handles), **fields})
        return repeated(row, len(slots), (f"slot {slot}" for slot in slots))

    def generations(self, slots: Sequence[int]) -> Node:
        return Leaf(str(self._generations[slot]) for slot in slots)

    def _spare(self, slots: Sequence[int]) -> Node:
        texts = (_SPARE_FORM % (slot, self._generations[slot]) for slot in slots)
        return repeated(Leaf(texts, len(_SPARE_FORM % (2**32, 2**32))), len(slots))

    def without_objects(self) -> dict[str, Node]:
        """What decides the handles of objects to come."""
        return {
            "free": self._spare(self._free),
            "cleared": self._spare(range(self._used, len(self._generations))),
            "retired": _numbers(self._retired),
            "first_generation": constant(str(self._first)),
        }


def _type_name(member: Entry, kind: str) -> Node:
    return constant(scalars.text(f"{kind}<{member.map('objects').get('name', str)}>"))


def _pool(member: Entry, columns: Columns) -> Node:
    slots = _Slots(member)
    data = columns.read(member.map("objects"), len(slots.live))
    return record(
        {
            "type": _type_name(member, "pool"),
            "objects": slots.objects(slots.live, data=data),
            **slots.without_objects(),
        }
    )


def _named_pools(member: Entry, slots: _Slots, idle: Sequence[int]) -> tuple[Node, dict[int, str]]:
    """Also gives each pool's name by its place. A pool that was removed leaves a null."""
    since = Leaf(number_texts(member, "idle_since", "f64", len(idle)))
    row = record(
        {"slot": Leaf(map(str, idle)), "generation": slots.generations(idle), "since": since}
    )
    pools: list[Node] = []
    names, left = {}, len(idle)
    for place, values in enumerate(member.get("pools", list)):
        if values is None:
            pools.append(constant("null"))
            continue
        if not isinstance(values, dict) or (name := name_text(values.get("name"))) is None:
            raise member.damaged("a named pool is malformed")
        count = Entry(values, member, "pools").whole("idle", most=left)
        names[place], left = name, left - count
        pools.append(record({"name": constant(name), "idle": repeated(row, count)}))
    if left:
        raise member.damaged("an idle object is in no named pool")
    return sequence(pools), names


def _cache(member: Entry, columns: Columns) -> Node:
    idle = member.numbers("idle", "u32")
    slots = _Slots(member, idle)
    pools, names = _named_pools(member, slots, idle)
    owners = member.numbers("owners", "u32", len(slots.live))
    if not all(map(names.__contains__, owners)):
        raise member.damaged("a live object is in no named pool")
    pool = Leaf(map(names.__getitem__, owners), max(map(len, names.values()), default=0))
    data = columns.read(member.map("objects"), len(slots.live))
    return record(
        {
            "type": _type_name(member, "cache"),
            "objects": slots.objects(slots.live, pool=pool, data=data),
            "pools": pools,
            "clock": Leaf(number_texts(member, "clock", "f64", 1)),
            **slots.without_objects(),
        }
    )


def _agents(member: Entry, columns: Columns, working: Sequence[int]) -> dict[str, Node]:
    free = member.numbers("free_agents", "u32")
    count = len(working) + len(free)
    if sorted(chain(working, free)) != list(range(count)):
        raise member.damaged("an agent is listed twice, or does not exist")
    agents = {
        "free_agents": _numbers(free),
        "first_agents": constant(str(member.whole("first_agents"))),
    }
    if "agents" in member.values:
        agents["agents"] = repeated(columns.read(member.map("agents"), count), count)
    return agents


def _tasks(member: Entry, columns: Columns) -> Node:
    slots = _Slots(member)
    live, count = slots.live, len(slots.live)
    agents, delays = member.numbers("working", "u32"), member.numbers("delays", "u64")
    first_waiting, first_delayed = len(agents), count - len(delays)
    if first_waiting > first_delayed:
        raise member.damaged("more tasks work or are delayed than exist")
    # The three lists take their values from these in turn.
    task = {
        "priority": Leaf(number_texts(member, "priorities", "i32", count)),
        "tag": Leaf(number_texts(member, "tags", "u64", count)),
        "done": Leaf(map(scalars.boolean, member.bools("done", count))),
        "failed": Leaf(map(scalars.boolean, member.bools("failed", count))),
        "data": columns.read(member.map("objects"), count),
    }
    seconds_left = Leaf(map(scalars.seconds, delays))
    return record(
        {
            "type": _type_name(member, "tasks"),
            "working": slots.objects(live[:first_waiting], agent=Leaf(map(str, agents)), **task),
            "waiting": slots.objects(live[first_waiting:first_delayed], **task),
            "delayed": slots.objects(live[first_delayed:], seconds_left=seconds_left, **task),
            "paused": constant(scalars.boolean(member.get("paused", bool))),
            "clock": constant(str(member.whole("clock"))),
            **_agents(member, columns, agents),
            **slots.without_objects(),
        }
    )


MEMBERS: dict[str, Callable[[Entry, Columns], Node]] = {
    "pool": _pool,
    "cache": _cache,
    "tasks": _tasks,
}
