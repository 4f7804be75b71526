import http.client
from contextlib import closing


def test_a_body_larger_than_any_upload_is_refused_before_it_is_sent(stack):
    with closing(http.client.HTTPConnection("127.0.0.1", stack.port, timeout=30)) as connection:
        connection.request("POST", "/api/v1/imports/", headers={"Content-Length": str(10**10)})
        response = connection.getresponse()
        assert (response.status, b"limit of 100 MiB" in response.read()) == (413, True)
