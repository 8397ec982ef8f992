"""A small operator that holds kopf's finalizer on every Widget, and keeps it on one that is labelled busy."""
import os

import kopf


@kopf.on.login()
def login(**kwargs):
    return kopf.login_with_kubeconfig(**kwargs)


@kopf.on.delete(os.environ["GROUP"], "v1", "widgets")
def clean_up(labels, **_):
    if "busy" in labels:
        raise kopf.TemporaryError("the widget is still in use", delay=3600)
