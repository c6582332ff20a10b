"""A remote source. Pages read only its cache, which one thread fills, a request at a time."""

import contextlib
import hashlib
import json
import threading
import time
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from pathlib import Path

import httpx

from structured_topics.explorer.pictures.gallery import SUFFIXES, Picture, Reply
from structured_topics.explorer.pictures.services import Lead, Service, ServiceError
from structured_topics.files.streams import write_bytes, write_text

MAX_PICTURE_BYTES = 1 << 20
GONE = (404, 410)
FAILURES_IN_A_ROW = 3  # Fewer are put down to the files, and so many to the service.
RECORD_FORMAT = 2  # Records of another are fetched again.
TIMEOUT_SECONDS = 10
REST_SECONDS = 60  # After a failure that names no time of its own


@dataclass(frozen=True)
class Cache:
    folder: Path
    seconds: float

    @classmethod
    def of(cls, root: Path, service: Service) -> "Cache":
        """A service's cache, cleared of what has expired."""
        cache = cls(root / f"{service.name.lower()}-{_digest(service.api)}", service.seconds_cached)
        for file in cache.folder.glob("*"):
            if not cache._is_fresh(file):
                file.unlink(missing_ok=True)
        return cache

    def known(self, words: list[str]) -> dict[str, Picture | None]:
        """The words that have been looked up, each with its picture if it has one."""
        found = {}
        for word in words:
            record = self._record(word)
            if self._is_fresh(record):
                with contextlib.suppress(OSError, ValueError):  # A spoilt record is fetched again.
                    entry = json.loads(record.read_bytes())
                    found[word] = entry and Picture(record.with_suffix(entry.pop("suffix")), **entry)
        return found

    def keep(self, word: str, lead: Lead, suffix: str, content: bytes) -> None:
        write_bytes(self._record(word).with_suffix(suffix), content)
        write_text(
            self._record(word), json.dumps({"suffix": suffix, "credit": lead.credit, "link": lead.link})
        )

    def keep_absence(self, word: str) -> None:
        write_text(self._record(word), "null")

    def _record(self, word: str) -> Path:
        return self.folder / f"{_digest(word)}-{RECORD_FORMAT}.json"

    def _is_fresh(self, file: Path) -> bool:
        return file.exists() and time.time() - file.stat().st_mtime < self.seconds


class RemotePictures:
    def __init__(self, service: Service, cache: Path) -> None:
        self._service = service
        self._cache = Cache.of(cache, service)
        self._wanted: list[str] = []
        self._working = threading.Lock()
        self._next_request = 0.0
        self._failure: str | None = None
        self._postponed: dict[str, float] = {}  # The words whose files failed, and when to try each again
        self._failed_files = 0

    def picture(self, word: str) -> Picture | None:
        return self._cache.known([word]).get(word)

    def ask(self, words: list[str]) -> Reply:
        """The latest words replace any that still wait, so the topic on the screen is served first."""
        words = words[: self._service.most_a_page]
        known = self._cache.known(words)
        found = {word: picture for word, picture in known.items() if picture}
        self._wanted = awaited = self._due(words, known)
        postponed = ", ".join(word for word in words if word not in known and word not in awaited)
        failure = self._failure if awaited else None
        resting = failure and time.monotonic() < self._next_request
        if awaited and not resting and self._working.acquire(blocking=False):
            threading.Thread(target=self._work, daemon=True).start()
        notes = [self._service.notice if found else None, failure]
        notes.append(postponed and f"{self._service.name} cannot give a picture at present for: {postponed}.")
        return Reply(found, awaited, bool(failure), [note for note in notes if note])

    def _work(self) -> None:
        agent, pace = {"User-Agent": self._service.agent}, {"request": [self._wait_for_turn]}
        try:
            with httpx.Client(headers=agent, timeout=TIMEOUT_SECONDS, event_hooks=pace) as client:
                while words := self._next_words():
                    self._fetch(client, words)
                    self._failure = None
        except httpx.HTTPStatusError as error:
            self._rest(f"status {error.response.status_code}", _retry_after(error))
        except (httpx.HTTPError, httpx.InvalidURL, ServiceError, OSError) as error:
            self._rest(str(error) or type(error).__name__, _retry_after(error))
        except (ValueError, LookupError, TypeError, AttributeError):
            self._rest("its answer is not in the documented form", REST_SECONDS)
        finally:
            self._working.release()

    def _next_words(self) -> list[str]:
        wanted = self._wanted
        return self._due(wanted, self._cache.known(wanted))[: self._service.words_a_request]

    def _due(self, words: list[str], known: dict[str, Picture | None]) -> list[str]:
        now = time.monotonic()
        return [word for word in words if word not in known and self._postponed.get(word, now) <= now]

    def _fetch(self, client: httpx.Client, words: list[str]) -> None:
        leads = self._service.search(client, words)
        for word in sorted(words, key=leads.__contains__):  # The next source can start on those with no lead.
            try:
                download = self._download(client, leads[word]) if word in leads else None
            except httpx.HTTPError as error:  # Wikimedia refuses a file that it cannot render for an hour.
                self._postponed[word] = time.monotonic() + _retry_after(error)
                self._failed_files += 1
                if self._failed_files >= FAILURES_IN_A_ROW:
                    raise
                continue
            if download:
                self._failed_files = 0
                self._cache.keep(word, leads[word], *download)
            else:
                self._cache.keep_absence(word)

    def _download(self, client: httpx.Client, lead: Lead) -> tuple[str, bytes] | None:
        """A picture's suffix and bytes, or None if there is nothing there that may be shown."""
        if not self._is_own(httpx.URL(lead.address)):
            return None
        with client.stream("GET", lead.address) as response:
            if response.is_error and response.status_code not in GONE:
                response.raise_for_status()
            suffix = SUFFIXES.get(response.headers.get("Content-Type", "").partition(";")[0])
            if not response.is_success or not suffix:
                return None
            content = b""
            for chunk in response.iter_bytes():
                content += chunk
                if len(content) > MAX_PICTURE_BYTES:
                    return None
        return suffix, content

    def _is_own(self, address: httpx.URL) -> bool:
        api = httpx.URL(self._service.api)
        in_domain = address.scheme == "https" and address.host.endswith("." + self._service.domain)
        return in_domain or (address.scheme, address.netloc) == (api.scheme, api.netloc)

    def _wait_for_turn(self, _: httpx.Request) -> None:
        time.sleep(max(0, self._next_request - time.monotonic()))
        self._next_request = time.monotonic() + self._service.seconds_a_request

    def _rest(self, cause: str, seconds: float) -> None:
        self._next_request = time.monotonic() + max(seconds, self._service.seconds_a_request)
        self._failure = f"{self._service.name} gives no pictures at present: {cause}"


def _retry_after(error: Exception) -> float:
    """The seconds that the answer behind a failure asks us to wait. It may give a number or a date."""
    if not isinstance(error, httpx.HTTPStatusError | ServiceError):
        return REST_SECONDS
    asked = error.response.headers.get("Retry-After", "")
    with contextlib.suppress(ValueError):
        return int(asked) if asked.isdecimal() else parsedate_to_datetime(asked).timestamp() - time.time()
    return REST_SECONDS


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:20]
