"""Polite, patient and bounded requests to ESPN."""

import logging
import time

import requests
import urllib3
from filelock import FileLock

from whodunk.basketball.plays.parse import MAX_REPLY_BYTES
from whodunk.basketball.plays.settings import PlaysSettings
from whodunk.errors import UserError

log = logging.getLogger(__name__)

LONGEST_WAIT_S = 120


class NotFound(UserError):
    """ESPN has nothing at this address."""


class _Transient(Exception):
    """A fault that a later try may not meet."""

    def __init__(self, cause: str, wait_s: float = 0) -> None:
        super().__init__(cause)
        self.wait_s = wait_s


def download(url: str, settings: PlaysSettings) -> bytes:
    """The whole body of a 200 reply, after retries where they can help."""
    tries = 0
    while True:
        _await_turn(settings)
        tries += 1
        try:
            return _get(url, settings.timeout_s)
        except _Transient as fault:
            if tries > settings.retries or fault.wait_s > LONGEST_WAIT_S:
                raise UserError(f"{url}: {fault} (tries: {tries}). Try again later.") from None
            wait_s = min(max(fault.wait_s, settings.backoff_s * 2 ** (tries - 1)), LONGEST_WAIT_S)
            log.warning("%s: %s; trying again in %g s", url, fault, wait_s)
            time.sleep(wait_s)


def _await_turn(settings: PlaysSettings) -> None:
    """Sleeping under a lock spaces out the requests of parallel jobs too."""
    folder = settings.saved.expanduser()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".turn"):
            time.sleep(settings.interval_s)
    except OSError as error:
        raise UserError(
            f"Cannot write in {folder}: {error.strerror}. Set `plays.saved` to another folder."
        ) from None


def _get(url: str, timeout_s: float) -> bytes:
    deadline = time.monotonic() + timeout_s
    try:
        # The User-Agent stays that of requests: ESPN refuses browser-like and bare custom ones.
        with requests.get(url, timeout=timeout_s, stream=True) as response:
            _check_status(response, url)
            body = bytearray()
            # read1 returns what has arrived, so a trickle cannot outlast the deadline.
            while chunk := response.raw.read1(2**16, decode_content=True):
                body += chunk
                if len(body) > MAX_REPLY_BYTES:
                    raise UserError(f"{url}: over the limit of {MAX_REPLY_BYTES // 10**6} MB.")
                if time.monotonic() > deadline:
                    raise _Transient(f"no whole reply within {timeout_s:g} s")
            return bytes(body)
    except (requests.Timeout, urllib3.exceptions.ReadTimeoutError):
        raise _Transient(f"no whole reply within {timeout_s:g} s") from None
    except urllib3.exceptions.HTTPError:
        raise _Transient("the reply was cut off") from None
    except requests.ConnectionError:
        raise _Transient("no connection") from None
    except requests.RequestException as error:
        raise UserError(f"{url}: {error}") from None


def _check_status(response: requests.Response, url: str) -> None:
    status = response.status_code
    if response.history and "scoreboard" in response.url:
        raise UserError(f"{url}: redirected to the scoreboard, as games without data are.")
    if status == 429 or status >= 500:
        asked = response.headers.get("Retry-After", "")
        raise _Transient(f"HTTP {status}", float(asked) if asked.isdecimal() else 0)
    if status in (400, 404):
        raise NotFound(f"{url}: not found (HTTP {status}).")
    if status == 202:
        raise UserError(f"{url}: a challenge page (HTTP 202) came in place of data.")
    if status != 200:
        raise UserError(f"{url}: refused (HTTP {status}).")
