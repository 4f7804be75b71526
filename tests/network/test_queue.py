from celery import current_app

from network import queue


def test_a_task_is_sent_on_a_new_connection_if_the_pooled_one_is_broken(
    db, django_capture_on_commit_callbacks, monkeypatch
):
    send_task = current_app.send_task

    def only_on_a_new_connection(*args, **options):
        if "connection" not in options:
            raise AttributeError("'NoneType' object has no attribute 'client'")
        return send_task(*args, **options)

    monkeypatch.setattr(current_app, "send_task", only_on_a_new_connection)
    with django_capture_on_commit_callbacks(execute=True):
        queue.send_after_commit("lucid.one_query")
    assert queue.waiting_tasks(queue.LIVE) == 1
