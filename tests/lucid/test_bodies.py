import http.client
from contextlib import closing


def test_a_body_larger_than_any_upload_is_refused_before_it_is_sent(stack):
    with closing(http.client.HTTPConnection("127.0.0.1", stack.port, timeout=30)) as connection:
        connection.request("POST", "/api/v1/imports/", headers={"Content-Length": str(10**10)})
        response = connection.getresponse()
        assert (response.status, b"limit of 100 MiB" in response.read()) == (413, True)


def test_a_body_that_is_streamed_without_a_length_is_read(stack):
    user = stack.register("Olive")
    headers = {"Authorization": f"Bearer {user.token}", "Content-Type": "application/json"}
    with closing(http.client.HTTPConnection("127.0.0.1", stack.port, timeout=30)) as connection:
        connection.request("PATCH", "/api/v1/me/", iter([b'{"sharing": ', b'"never"}']), headers)
        assert connection.getresponse().status == 200
    assert user.get("/api/v1/me/")["sharing"] == "never"
