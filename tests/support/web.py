"""Talking to a convlab server that runs in a process of its own."""

import re

import httpx2 as httpx


def browser(address, **headers):
    return httpx.Client(base_url=address, headers=headers, follow_redirects=True, trust_env=False, timeout=60)


def printed_link(log):
    """The address and the path of the sign-in link in what `convlab serve` printed."""
    return re.search(r"(https?://\S+?)(/sign-in/\S+)", log).groups()


def follow_link(client, path):
    form = client.get(path)
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', form.text)[1]
    return client.post(path, data={"csrfmiddlewaretoken": token})


def static_files(html):
    return set(re.findall(r'"(/static/[^"#]+)', html))
