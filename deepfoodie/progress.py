"""Long work says how far it is. Whoever runs it may listen; on a remote worker nobody does."""

from collections.abc import Iterator
from contextlib import contextmanager


class Listener:
    def step(self, name: str) -> None:
        """A step of the graph starts."""

    def begin(self, task: str, total: float | None) -> None:
        """A task within the step starts."""

    def describe(self, task: str) -> None:
        """The task has a new name."""

    def advance(self, amount: float) -> None:
        """The task moves on."""

    def tell(self, message: str) -> None:
        """Something that the user should know."""


_listeners = [Listener()]


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.pop()


def listener() -> Listener:
    return _listeners[-1]


def begin(task: str, total: float | None = None) -> None:
    listener().begin(task, total)


def describe(task: str) -> None:
    listener().describe(task)


def advance(amount: float = 1) -> None:
    listener().advance(amount)


def tell(message: str) -> None:
    listener().tell(message)
