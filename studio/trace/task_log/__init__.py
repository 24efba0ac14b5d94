"""What a log shows of the task: the failing run, the repair and the passing run."""

from studio.trace.task_log.model import CheckRun as CheckRun
from studio.trace.task_log.model import TaskLog as TaskLog
from studio.trace.task_log.reading import best_first as best_first
from studio.trace.task_log.reading import mentions_task as mentions_task
from studio.trace.task_log.reading import read_task_log as read_task_log
from studio.trace.task_log.reading import task_log_in as task_log_in
