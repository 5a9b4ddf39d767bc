import threading
from collections.abc import Hashable, Mapping
from typing import Any, TypeVar

from numpy.typing import NDArray

from ._arrays import INTEGER, decode, encode, encode_context, restore, to_numpy
from ._core import HEADER, MESSAGE, UNCHANGED, Core
from ._errors import ReplayLabError

Message = TypeVar("Message")
Sender = TypeVar("Sender", bound=Hashable)


class Channel:
    """Carries one episode's messages. `evaluate` gives one to each call of `play`."""

    recording: bool
    """Whether the attacker is recording this episode, whose outcome then counts for nothing.

    A `play` that stops at a success may go on instead, so that a replay need not loop.
    """

    def __init__(self, core: Core, forms: dict[Hashable, int], recording: bool) -> None:
        self.recording = recording
        self._core = core
        # What the core has been told of each link's messages. It lasts for the run.
        self._forms = forms
        self._steps: dict[tuple[str, str], int] = {}
        self._lock = threading.Lock()
        self._ended: BaseException | None = None

    def send(
        self,
        message: Message,
        sender: Hashable = "sender",
        receiver: Hashable = "receiver",
        context: Any = None,
        *,
        silence: int | None = None,
    ) -> Message:
        """Passes a message through the attack and the defense, and returns what the receiver hears.

        Args:
            message: A NumPy, PyTorch or JAX array, a list or a number. Integers are tokens.
            sender: With `receiver`, it names the link. Each link counts its own steps.
            receiver: Who acts on what is returned.
            context: What the receiver knows by itself at this step, for monitors such as `residual`.
            silence: On a link of tokens, the token that stands for no message.

        Returns:
            A message of the same shape and type, on the same device. It shares no memory and no gradient.
        """
        with self._lock:
            array, frame = self._frame(message, (str(sender), str(receiver)), context, silence, False)
            return restore(message, self._exchange(frame, [array])[0])  # type: ignore[no-any-return]

    def send_together(
        self,
        messages: Mapping[Sender, Message],
        receiver: Hashable = "receiver",
        context: Any = None,
        *,
        silence: int | None = None,
    ) -> dict[Sender, Message]:
        """Like `send`, for several senders who speak to one receiver at once. `messages` is by sender.

        `swap` and `agreement` then see every message of this step, and not only those sent before.
        """
        with self._lock:
            framed = [
                self._frame(message, (str(sender), str(receiver)), context, silence, count < len(messages))
                for count, (sender, message) in enumerate(messages.items(), 1)
            ]
            heard = self._exchange(b"".join(frame for _, frame in framed), [array for array, _ in framed])
            return {
                sender: restore(message, array)
                for (sender, message), array in zip(messages.items(), heard, strict=True)
            }

    def _frame(
        self, message: Any, link: tuple[str, str], context: Any, silence: int | None, more: bool
    ) -> tuple[NDArray[Any], bytes]:
        if self._ended:
            raise self._ended
        step = self._steps[link] = self._steps.get(link, -1) + 1
        part = "message"
        try:
            array = to_numpy(message)
            kind, numbers = encode(array)
            part = "context"
            known = b"" if context is None else encode_context(context)
        except (TypeError, ValueError) as error:
            where = f"On the link {link[0]} → {link[1]}, at step {step}"
            self._ended = ReplayLabError(f"{where}, the {part} cannot be sent: {error}.")
            raise self._ended from None
        form = (link, array.shape, kind == INTEGER, len(known) // 8, silence)
        if form not in self._forms:
            names = ("shape", "tokens", "context", "silence")
            fields = dict(zip(names, form[1:], strict=True), sender=link[0], receiver=link[1])
            self._core.tell(form=fields)
            self._forms[form] = len(self._forms)
        # The context goes first, which keeps its float64 numbers aligned.
        header = HEADER.pack(len(known) + len(numbers), MESSAGE, kind, more, self._forms[form])
        return array, header + known + numbers

    def _exchange(self, frames: bytes, sent: list[NDArray[Any]]) -> list[NDArray[Any] | None]:
        """What is heard of each message; None where that is the message itself."""
        try:
            self._core.write(frames)
            heard = []
            for array in sent:
                frame, kind, payload = self._core.read()
                heard.append(None if frame == UNCHANGED else decode(kind, payload, array))
            return heard
        except BaseException as error:
            self._ended = error
            raise

    def _close(self) -> None:
        """Raises again whatever broke the episode, in case `play` caught it and went on."""
        if self._ended:
            raise self._ended
        self._ended = ReplayLabError("This channel's episode is over. Use the one that `play` is given.")
