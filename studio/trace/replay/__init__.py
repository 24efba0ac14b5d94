"""Replays a log: which commands really ran, where, with what result, and how each file changed."""

from studio.trace.replay.model import Change as Change
from studio.trace.replay.model import CommandOutput as CommandOutput
from studio.trace.replay.model import Doubt as Doubt
from studio.trace.replay.model import Execution as Execution
from studio.trace.replay.model import Timeline as Timeline
from studio.trace.replay.model import Version as Version
from studio.trace.replay.paths import UNKNOWN_ROOT as UNKNOWN_ROOT
from studio.trace.replay.paths import resolve as resolve
from studio.trace.replay.replay import replay as replay
