"""The stock agents: what each of them takes from the runtime."""

from dataclasses import dataclass

# Each optional hook, with when it is called.
EVENTS = {
    "start": "when an agent takes the task",
    "progress": "at most once a tick, when the counts in `task->data` have changed",
    "success": "once, when the task has succeeded",
    "failure": "once, when the task has failed; `task->data.error` says why",
}


@dataclass(frozen=True)
class StockAgent:
    verb: str  # Names the call that adds a task, and the runtime's calls for one.
    payload: str
    header: str
    agents: int
    service: str  # What the whole task pool shares: "network" or "loader".
    parameters: str
    arguments: str
    doc: str
    desc: str | None = None  # The struct of options that a second call, "..._with", takes.

    @property
    def loads(self) -> bool:
        return self.service == "loader"

    @property
    def service_type(self) -> str:
        return f"Gfi{self.service.capitalize()}"

    @property
    def name_patterns(self) -> dict[str, str]:
        calls = {"submit": self.verb, "tick": "tick"}
        if self.loads:
            calls |= {"set_budget": "set_budget", "progress": "progress"}
        return {role: f"{{t}}_tasks_{call}" for role, call in calls.items()}

    @property
    def offered_patterns(self) -> dict[str, str]:
        return {"submit_with": f"{{t}}_tasks_{self.verb}_with"} if self.desc else {}


STOCK_AGENTS = {
    "download": StockAgent(
        verb="download",
        payload="GfDownload",
        header="gf_download.h",
        agents=3,
        service="network",
        parameters="const char *url, const char *path",
        arguments="url, path",
        doc="Queues a download to a file, and copies both strings.",
        desc="GfDownloadDesc",
    ),
    "web_request": StockAgent(
        verb="request",
        payload="GfRequest",
        header="gf_request.h",
        agents=1,
        service="network",
        parameters="const char *url, const GfRequestDesc *desc",
        arguments="url, desc",
        doc="Queues a request, and copies all of it. A NULL desc is a plain GET.",
    ),
    "load": StockAgent(
        verb="load",
        payload="GfLoad",
        header="gf_loader.h",
        agents=3,
        service="loader",
        parameters="GfContent *content, const char *name",
        arguments="content, name",
        doc="Queues a load, and copies the name. The manager must outlive the task.",
    ),
}
