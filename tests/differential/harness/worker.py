"""Tries cases in a forked process, so that a runtime that aborts or hangs costs one run."""

from __future__ import annotations

import multiprocessing
import os
import resource
import signal
import traceback
from collections.abc import Iterator
from contextlib import suppress
from multiprocessing.connection import Connection

from harness.trial import Job, Outcome, Settings, try_case

SECONDS_FOR_A_STEP = 30


def _work(jobs: list[Job], settings: Settings, parent: Connection) -> None:
    """Sends the index of each run as it starts, -1 between runs, and each job's outcome."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with (settings.folder / "runtime.log").open("a") as log:
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)

    def announce_run(index: int) -> None:
        signal.alarm(SECONDS_FOR_A_STEP)
        parent.send(index)

    for job in jobs:
        announce_run(-1)
        try:
            parent.send(try_case(job, settings, announce_run))
        except Exception:  # noqa: BLE001 - a fault in a generator or in this tool, which must show
            parent.send(Outcome(reproductions={"failed": traceback.format_exc()}))


def try_jobs(jobs: list[Job], settings: Settings) -> Iterator[tuple[Job, Outcome]]:
    context = multiprocessing.get_context("fork")  # the frameworks are imported once, here
    done = 0
    while done < len(jobs):
        receiver, sender = context.Pipe(duplex=False)
        process = context.Process(target=_work, args=(jobs[done:], settings, sender), daemon=True)
        process.start()
        sender.close()
        run = -1
        with suppress(EOFError):
            while True:
                message = receiver.recv()
                run = message if isinstance(message, int) else -1
                if isinstance(message, Outcome):
                    yield jobs[done], message
                    done += 1
        process.join()
        if run >= 0:
            jobs[done].fatal_runs.add(run)
        elif done < len(jobs):
            yield jobs[done], Outcome(why_unrun=f"the runtime aborted with status {process.exitcode}")
            done += 1
