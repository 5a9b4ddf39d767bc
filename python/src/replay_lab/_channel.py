import threading
from collections.abc import Hashable, Mapping
from typing import Any, TypeVar

from numpy.typing import NDArray

from ._arrays import INTEGER, Encode, decode, encode_context, encoder, restore, to_numpy
from ._core import HEADER, MESSAGE, Core
from ._errors import ReplayLabError

Message = TypeVar("Message")
Sender = TypeVar("Sender", bound=Hashable)
Link = tuple[Hashable, Hashable]
# The header of a frame, and what turns its message into bytes.
Form = tuple[bytes, Encode]


class Channel:
    """Carries one episode's messages. `evaluate` gives one to each call of `play`."""

    recording: bool
    """Whether the attacker is recording this episode, whose outcome then counts for nothing.

    A `play` that stops at a success may go on instead, so that a replay need not loop.
    """

    def __init__(self, core: Core, forms: dict[Hashable, Form], recording: bool) -> None:
        self.recording = recording
        self._core = core
        # What the core has been told of each link's messages. It lasts for the run.
        self._forms = forms
        self._steps: dict[Link, int] = {}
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
            array, frame = self._frame(message, (sender, receiver), context, silence, False)
            try:
                self._core.write(frame)
                heard: Message = self._heard(message, array)
            except BaseException as error:
                self._ended = error
                raise
            return heard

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
            framed = {
                sender: self._frame(message, (sender, receiver), context, silence, count < len(messages))
                for count, (sender, message) in enumerate(messages.items(), 1)
            }
            try:
                self._core.write(b"".join(frame for _, frame in framed.values()))
                return {sender: self._heard(messages[sender], array) for sender, (array, _) in framed.items()}
            except BaseException as error:
                self._ended = error
                raise

    def _frame(
        self, message: Any, link: Link, context: Any, silence: int | None, more: bool
    ) -> tuple[NDArray[Any], bytes]:
        if self._ended:
            raise self._ended
        step = self._steps[link] = self._steps.get(link, -1) + 1
        part = "message"
        try:
            array = to_numpy(message)
            part = "context"
            known = b"" if context is None else encode_context(context)
        except (TypeError, ValueError) as error:
            where = f"On the link {link[0]} → {link[1]}, at step {step}"
            self._ended = ReplayLabError(f"{where}, the {part} cannot be sent: {error}.")
            raise self._ended from None
        key = (link, array.shape, array.dtype, len(known), silence, more)
        try:
            header, encode = self._forms[key]
        except KeyError:
            header, encode = self._forms[key] = self._describe(link, array, len(known), silence, more)
        return array, header + known + encode(array)

    def _describe(self, link: Link, array: NDArray[Any], known: int, silence: int | None, more: bool) -> Form:
        """Tells the core of a form that it has not met."""
        kind, encode = encoder(array.dtype)
        form = {"shape": array.shape, "tokens": kind == INTEGER, "context": known // 8, "silence": silence}
        self._core.tell(form={"sender": str(link[0]), "receiver": str(link[1]), **form})
        return HEADER.pack(known + len(encode(array)), MESSAGE, kind, more, len(self._forms)), encode

    def _heard(self, message: Any, array: NDArray[Any]) -> Any:
        frame = self._core.read()
        return restore(message, None if frame is None else decode(*frame, array))

    def _close(self) -> None:
        """Raises again whatever broke the episode, in case `play` caught it and went on."""
        if self._ended:
            raise self._ended
        self._ended = ReplayLabError("This channel's episode is over. Use the one that `play` is given.")
