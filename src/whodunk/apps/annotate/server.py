"""The page's web server. It listens on loopback, and no request names a file of the project."""

import logging
import socket
import threading
from typing import Any, Literal

from flask import Flask, Response, abort, request
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from werkzeug.exceptions import HTTPException
from werkzeug.serving import BaseWSGIServer, make_server

from whodunk.apps.annotate import views
from whodunk.apps.annotate.clips import Clip
from whodunk.apps.annotate.labels import Mark
from whodunk.apps.annotate.session import Session
from whodunk.core.provenance import digest
from whodunk.errors import UserError

LOOPBACK = "127.0.0.1"
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Request(BaseModel):
    model_config = ConfigDict(
        extra="forbid", allow_inf_nan=False, str_strip_whitespace=True, str_max_length=200
    )


class ChangeRequest(Request):
    version: str
    revision: str | None = None  # of the state that the change was made on
    marks: dict[int, Mark] = {}
    release_s: float | None = None
    dropped: bool | None = None
    action: str | None = Field(None, min_length=1)
    made: Literal[0, 1, ""] | None = None
    player: str | None = None


class AddRequest(Request):
    time_s: float
    action: str = Field(min_length=1)


class FrameRequest(Request):
    time_s: float
    step: int = Field(0, ge=-1, le=1)


def open_server(session: Session, port: int) -> BaseWSGIServer:
    """Port 0 takes any free one."""
    logging.getLogger("werkzeug").setLevel(logging.WARNING)
    try:
        listening = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise UserError(f"Port {port} is not free ({error.strerror}). Give another.") from None
    with listening:
        return make_server(LOOPBACK, port, make_app(session), threaded=True, fd=listening.fileno())


def make_app(session: Session) -> Flask:
    app, lock = Flask(__name__), threading.Lock()
    # Any other name could be a stranger's domain that resolves to this machine.
    app.config.update(TRUSTED_HOSTS=[LOOPBACK, "localhost"], MAX_CONTENT_LENGTH=100_000)

    @app.before_request
    def refuse_other_origins() -> None:
        if request.method not in ("GET", "HEAD") and request.origin != f"http://{request.host}":
            abort(403, "Only the page itself may change the sheets.")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response

    @app.errorhandler(UserError)
    @app.errorhandler(OSError)
    @app.errorhandler(ValidationError)
    @app.errorhandler(HTTPException)
    def explain(error: Exception) -> tuple[dict[str, str], int]:
        return {"error": str(error)}, getattr(error, "code", 400)

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get("/clips")
    def overview() -> dict[str, Any]:
        with lock:
            session.refresh()
            return views.overview(session.review, session.config)

    @app.get("/clips/<name>")
    def describe(name: str) -> dict[str, Any]:
        with lock:
            session.refresh()
            return views.clip_view(session.review, session.clip(name))

    @app.get("/clips/<name>/<version>/<int:frame>.jpg")
    def sampled(name: str, version: str, frame: int) -> Response:
        with lock:
            clip = session.clip(name, version)
            if frame >= len(clip.times_s):
                abort(404)
            return _jpeg(session.sampled(clip, frame), {"Cache-Control": "private, max-age=3600"})

    @app.post("/clips/<name>")
    def change(name: str) -> dict[str, Any]:
        wanted = ChangeRequest.model_validate(request.get_json())
        with lock:
            session.refresh()
            clip = session.clip(name, wanted.version)
            if wanted.revision not in (None, views.state(session.review, clip)["revision"]):
                raise UserError(f"Clip {name} was changed elsewhere. Look at it, and try again.")
            clip = _apply(session, clip, wanted)
            return views.state(session.review, clip)

    @app.get("/videos/<key>")
    def video(key: str) -> dict[str, float]:
        with lock:
            review = session.review
            opened = review.footage.viewer.open(review.videos[_video(session, key)].path)
            return {"duration_s": opened.duration_s, "frame_s": float(1 / opened.fps)}

    @app.get("/videos/<key>/frame")
    def frame(key: str) -> Response:
        wanted = FrameRequest.model_validate(request.args.to_dict())
        with lock:
            time_s, jpeg = session.picture(_video(session, key), wanted.time_s, wanted.step)
        return _jpeg(jpeg, {"X-Time-S": str(time_s)})

    @app.post("/videos/<key>")
    def add(key: str) -> dict[str, str]:
        wanted = AddRequest.model_validate(request.get_json())
        with lock:
            session.refresh()
            return {"name": session.add(_video(session, key), wanted.time_s, wanted.action).name}

    @app.post("/undo")
    def undo() -> dict[str, str]:
        with lock:
            session.refresh()
            return {"name": session.undo().name}

    return app


def _apply(session: Session, clip: Clip, wanted: ChangeRequest) -> Clip:
    cells = wanted.model_dump(include={"action", "made", "player"}, exclude_none=True)
    kinds = wanted.marks, cells, wanted.release_s is not None, wanted.dropped is not None
    if sum(map(bool, kinds)) > 1:
        raise UserError("Send marks, details, a release and a drop as changes of their own.")
    if cells:
        return session.describe(clip, cells)
    if wanted.release_s is not None:
        return session.move_release(clip, wanted.release_s)
    if wanted.dropped is not None:
        return session.set_dropped(clip, wanted.dropped)
    session.mark(clip, wanted.marks)
    return clip


def _video(session: Session, key: str) -> str:
    """A video is asked for by the digest of its name, which is a path."""
    for name in session.review.videos:
        if digest(name) == key:
            return name
    raise UserError("That video is no longer in videos.csv. Reload the page.")


def _jpeg(jpeg: bytes, headers: dict[str, str]) -> Response:
    return Response(jpeg, mimetype="image/jpeg", headers=headers)
