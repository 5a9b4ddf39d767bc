"""What replayed messages do to your own team of agents, and which defenses notice.

Write `play(seed, channel)`, pass each message through `channel.send`, and call `evaluate(play)`.
For messages that you have already logged, call `audit`.
"""

from ._audit import Audit, audit
from ._channel import Channel
from ._errors import CoreError, ReplayLabError, ReplayLabWarning
from ._evaluate import Play, evaluate
from ._summary import Summary

__all__ = [
    "Audit",
    "Channel",
    "CoreError",
    "Play",
    "ReplayLabError",
    "ReplayLabWarning",
    "Summary",
    "audit",
    "evaluate",
]
