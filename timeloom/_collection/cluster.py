"""Run workers on Ray, each of which loads the model once."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import cycle
from typing import Any
from unittest.mock import patch

from timeloom._collection.worker import Batch, Job, Result, Worker
from timeloom.core.errors import TimeloomError

LOCAL = "local"


class _Actor:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._worker: Worker | None = None

    def run(self, work: Callable[[Worker, Batch], Result], batch: Batch) -> Result | TimeloomError:
        """Returns our own error, since Ray would wrap a raised one in its traceback."""
        try:
            self._worker = self._worker or Worker(self._job)
            return work(self._worker, batch)
        except TimeloomError as error:
            return error


class RayWorkers:
    def __init__(self, ray: Any, job: Job, count: int | None) -> None:
        resources = ray.cluster_resources()
        gpus, cpus = int(resources.get("GPU", 0)), int(resources.get("CPU", 0))
        most = gpus or cpus
        if count is not None and count > most:
            raise TimeloomError(f"--workers is {count}, and the cluster has room for {most}.")
        actor = ray.remote(num_cpus=1, num_gpus=min(gpus, 1), max_restarts=2, max_task_retries=2)(
            _Actor
        )
        self._ray = ray
        self._actors = [actor.remote(job) for _ in range(count or max(most, 1))]

    def map(
        self, work: Callable[[Worker, Batch], Result], batches: Iterable[Batch]
    ) -> Iterator[Result]:
        pending: deque[object] = deque()
        for batch, actor in zip(batches, cycle(self._actors)):
            pending.append(actor.run.remote(work, batch))
            if len(pending) >= 2 * len(self._actors):
                yield self._result(pending.popleft())
        while pending:
            yield self._result(pending.popleft())

    def _result(self, reference: object) -> Any:
        try:
            result = self._ray.get(reference)
        except self._ray.exceptions.RayError as error:
            raise TimeloomError(f"A Ray worker failed: {error}") from None
        if isinstance(result, TimeloomError):
            raise result
        return result


@contextmanager
def ray_workers(address: str, job: Job, count: int | None) -> Iterator[RayWorkers]:
    """``local`` starts an instance on 127.0.0.1 for this run. Any other address is a cluster's."""
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    options: dict[str, object] = {}
    if address == LOCAL:
        # Without this, Ray looks for the machine's outward address and listens on that.
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
        options = {"_node_ip_address": "127.0.0.1", "include_dashboard": False, "num_cpus": count}
    try:
        import ray
    except ImportError:
        raise TimeloomError("--ray needs Ray: install Timeloom with its 'ray' extra.") from None
    try:
        # Even with reporting off, Ray's usage service asks the cloud providers' metadata addresses
        # where it runs. It has no switch and the job does not need it, so it is never started.
        with patch("ray._private.node.Node.start_api_server"):
            ray.init(address=address, log_to_driver=False, logging_level="error", **options)
    except (ConnectionError, ValueError, RuntimeError, AttributeError) as error:
        raise TimeloomError(f"Cannot use Ray at {address!r}: {error}") from None
    try:
        yield RayWorkers(ray, job, count)
    finally:
        ray.shutdown()
