"""An annotation session on the project of court.py."""

from whodunk.apps.annotate import views
from whodunk.apps.annotate.session import Session
from whodunk.project.config import load_config


def open_session(court, **settings):
    folders = {"data": court.folder, "results": court.results}
    return Session(
        load_config({"sport": "basketball", "protocol": {"levels": [1]}} | folders | settings)
    )


def view_of(session, name):
    return views.clip_view(session.review, session.clip(name))


def queue_of(session):
    return views.overview(session.review, session.config)["queue"]
