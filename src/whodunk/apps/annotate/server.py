"""The page's web server. It listens on loopback, and no request names a file of the project."""

import logging
import socket
import threading
from typing import Any

from flask import Flask, Response, abort, request
from pydantic import BaseModel, ConfigDict, ValidationError
from werkzeug.exceptions import HTTPException
from werkzeug.serving import BaseWSGIServer, make_server

from whodunk.apps.annotate.labels import Mark
from whodunk.apps.annotate.session import Session
from whodunk.errors import UserError

LOOPBACK = "127.0.0.1"
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class ChangeRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)
    version: str
    revision: str | None = None  # of the state that the change was made on
    marks: dict[int, Mark] = {}
    release_s: float | None = None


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
            return session.overview()

    @app.get("/clips/<name>")
    def describe(name: str) -> dict[str, Any]:
        with lock:
            session.refresh()
            return session.describe(session.clip(name))

    @app.get("/clips/<name>/<version>/<int:frame>.jpg")
    def frame(name: str, version: str, frame: int) -> Response:
        clip = session.clip(name, version)
        if frame >= len(clip.times_s):
            abort(404)
        return _picture(clip.jpeg(frame))

    @app.get("/clips/<name>/<version>/at/<float:time_s>.jpg")
    def moment(name: str, version: str, time_s: float) -> Response:
        with lock:
            return _picture(session.picture(session.clip(name, version), time_s))

    @app.post("/clips/<name>")
    def change(name: str) -> dict[str, Any]:
        wanted = ChangeRequest.model_validate(request.get_json())
        with lock:
            session.refresh()
            clip = session.clip(name, wanted.version)
            if wanted.revision not in (None, session.state(clip)["revision"]):
                raise UserError(f"Clip {name} was changed elsewhere. Look at it, and try again.")
            if wanted.release_s is None:
                session.mark(clip, wanted.marks)
            elif wanted.marks:
                raise UserError("Send marks and a release as two changes.")
            else:
                session.move_release(clip, wanted.release_s)
            return session.state(clip)

    @app.post("/undo")
    def undo() -> dict[str, str]:
        with lock:
            session.refresh()
            return {"name": session.undo()}

    return app


def _picture(jpeg: bytes) -> Response:
    return Response(jpeg, mimetype="image/jpeg", headers={"Cache-Control": "private, max-age=3600"})
